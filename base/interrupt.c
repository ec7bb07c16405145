#include "base/interrupt.h"

#include <signal.h>

#include "base/memory.h"
#include "base/temporary.h"

static _Atomic int holds, pending_signal;

static void end_by(int number)
{
    temporary_remove_all();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    if (holds)
        pending_signal = number;
    else
        end_by(number);
}

void interrupt_watch(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        /* What nohup ignores stays ignored; a closed pipe always ends quietly. */
        if (sigaction(fatal[i], NULL, &before) == 0 &&
            (before.sa_handler != SIG_IGN || fatal[i] == SIGPIPE))
            sigaction(fatal[i], &action, NULL);
    }
    /* A file size limit is then an error of write(), like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    atexit(temporary_remove_all);
}

void interrupt_hold(void)
{
    holds++;
}

bool interrupt_pending(void)
{
    return pending_signal != 0;
}

void interrupt_release(void)
{
    if (--holds == 0 && pending_signal)
        end_by(pending_signal);
}
