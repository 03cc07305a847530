/* A clean stop on SIGTERM, SIGINT or SIGHUP. A second signal of the same kind ends the program at once. */
#pragma once

#include <stdatomic.h>

/* Returns the flag that a signal sets. */
const atomic_bool *signals_catch(void);

/* If a signal came, ends the program by it, so that a shell or a farm manager sees the true cause. */
void signals_pass_on(void);
