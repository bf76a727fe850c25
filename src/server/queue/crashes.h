/* Telling a crash, which a job may have caused, from a stop, a `kill -9` or a reboot.
 *
 * A fatal signal leaves a note in the state folder. The out-of-memory killer leaves no time for
 * one, so the note also holds the kernel's count of such kills: if the daemon has vanished and the
 * count has moved since, with no reboot between, it was most likely the victim. */
#pragma once

#include "server/store/store.h"

typedef struct {
    char *cause;  /* for people; NULL if the last run did not crash */
    char *job_id; /* what LcCurrentJob gave for the faulting thread, or NULL */
} LcCrash;

void lc_crash_clear(LcCrash *crash);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcCrash, lc_crash_clear)

/* In place of an id, for a thread that runs no jobs, such as one that answers requests. */
#define LC_NO_JOB "none"

/* The id of the job that the calling thread works on, or NULL if it may be any. A signal handler
 * calls it. */
typedef const char *(*LcCurrentJob)(void);

/* Tells how the last run ended, and keeps watch over this one: once in a process. On a disk with no
 * room for the note, crashes go unnoticed. */
LcCrash lc_crash_watch_begin(const LcStore *store, LcCurrentJob current_job);

/* To be called about once a second, by one thread, so that an out-of-memory kill of another process
 * is not later blamed on a job. */
void lc_crash_watch_refresh(void);

void lc_crash_watch_end(void);
