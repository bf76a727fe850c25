/* Prometheus's text format, version 0.0.4. Nothing is escaped, since no label comes from a user. */
#pragma once

#include <glib.h>

/* Comes before a metric's samples. */
static inline void lc_metric_begin(GString *text, const char *name, const char *type,
                                   const char *help)
{
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* A whole metric that has no labels. */
static inline void lc_metric_add(GString *text, const char *name, const char *type, double value,
                                 const char *help)
{
    lc_metric_begin(text, name, type, help);
    g_string_append_printf(text, "%s %.15g\n", name, value);
}
