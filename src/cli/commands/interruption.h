/* Ctrl-C, for the times when the program has something to do or say before it ends. */
#pragma once

#include "locinet/phase.h"

/* Set once a Ctrl-C has been caught. */
const LcStop *lc_interruption(void);

/* Forgets an earlier Ctrl-C, and catches the next one alone. A program that was started with the
 * signal ignored goes on ignoring it. */
void lc_catch_interruption(void);
void lc_stop_catching_interruption(void);

/* Ends the program by the signal, so that a script that runs it stops too. */
G_NORETURN void lc_end_as_interrupted(void);
