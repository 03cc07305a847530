#include "cli/signals.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

/* A stalled pipe or a stuck program must not keep a farm's node waiting. */
enum { SECONDS_TO_STOP = 10 };

static atomic_bool stop_requested;
static atomic_int caught;

static void request_stop(int number)
{
    caught = number;
    stop_requested = true;
    alarm(SECONDS_TO_STOP);
}

const atomic_bool *signals_catch(void)
{
    static const int stopping[] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < sizeof stopping / sizeof *stopping; i++) {
        struct sigaction old;
        if (sigaction(stopping[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(stopping[i], &(struct sigaction){.sa_handler = request_stop, .sa_flags = SA_RESETHAND}, NULL);
    }
    /* A closed pipe or a file size limit should fail one write, and leave time to tidy up. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return &stop_requested;
}

void signals_pass_on(void)
{
    if (!caught)
        return;
    fflush(NULL);
    raise(caught);
}
