/* The daemon's settings: defaults, then the configuration file, then the flags. */
#pragma once

#include "server/service/limits.h"

typedef struct {
    char *state_dir;
    char *backup; /* if given, the folder to back up to, in place of serving */
    char *listen;
    unsigned n_workers; /* 0: one for each core */
    bool is_behind_tls_proxy;
    char *tls_certificate; /* both paths, or neither */
    char *tls_key;
    char **cors_origins;
    json_t *data_roots; /* as lc_data_roots_new() takes them */
    json_t *slurm;      /* resolved against lc_slurm_settings() */
    LcLimits limits;
} LcSettings;

/* For --help, --version and --openapi, it prints and ends the process. */
LcSettings *lc_settings_read(char **arguments, GError **error);
void lc_settings_free(LcSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSettings, lc_settings_free)

/* For the manual: the settings of the group [server], and the flags. Free those with g_free(). */
const LcParameter *lc_server_settings(void);
GOptionEntry *lc_daemon_flags(void);
