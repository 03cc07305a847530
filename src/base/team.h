/* Threads that stay from one loop to the next, since a frame has many loops that take less time than starting them. */
#pragma once

#include <stdbool.h>

typedef struct Team Team;

/* An eager team stays awake for a moment after each loop, which pays unless other work wants the cores. */
Team *team_new(bool is_eager);
void team_free(Team *team);

/* `member` is below the loop's `threads`, and no two steps with the same one run at once. */
typedef void TeamStep(int index, int member, void *data);

/* Returns when all `count` steps are done. They start in order, and the caller is one of the threads. */
void team_for(Team *team, int count, int threads, TeamStep *step, void *data);
