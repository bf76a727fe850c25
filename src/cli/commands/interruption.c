#include "cli/commands/interruption.h"

#include <signal.h>
#include <stdlib.h>

static LcStop is_interrupted;

const LcStop *lc_interruption(void)
{
    return &is_interrupted;
}

static void on_signal(int number G_GNUC_UNUSED)
{
    atomic_store(&is_interrupted, true);
}

static void set_handler(void (*handler)(int))
{
    struct sigaction before, action = {.sa_handler = handler, .sa_flags = (int)SA_RESETHAND};
    if (sigaction(SIGINT, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(SIGINT, &action, NULL);
}

void lc_catch_interruption(void)
{
    atomic_store(&is_interrupted, false);
    set_handler(on_signal);
}

void lc_stop_catching_interruption(void)
{
    set_handler(SIG_DFL);
}

void lc_end_as_interrupted(void)
{
    lc_stop_catching_interruption();
    raise(SIGINT);
    _Exit(EXIT_FAILURE);
}
