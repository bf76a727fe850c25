/* The parts of the manual pages that come from the programs' own tables. */
#pragma once

#include <glib.h>

void lc_manual_connection_options(GString *page);
void lc_manual_commands(GString *page);
void lc_manual_daemon_flags(GString *page);

/* The comments of `configuration`, the text of etc/locinetd.conf, explain the settings. */
void lc_manual_settings(GString *page, const char *configuration);
