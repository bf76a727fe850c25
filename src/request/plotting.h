/* Which plots a job has, and making one. The daemon and the command line both come here, and so
 * give the same bytes. */
#pragma once

#include "request/job_type.h"

/* The names of the traits in a job's summary, which must outlive them. A job may have none. */
GPtrArray *lc_summary_traits(const json_t *summary);

/* The formats of a plot; ends with NULL. */
const char *const *lc_plot_formats(const LcPlot *plot);

/* False where the result lacks a table that the plot needs: the job did not have the input for it,
 * or the result is older than that table. */
bool lc_plot_is_possible(const LcPlot *plot, const LcTableSource *source);

/* The type's plots as the API lists them: `[{name, title, formats, per_trait}]`. With a `source`,
 * only those that are possible. */
json_t *lc_plot_list(const LcJobType *type, const LcTableSource *source);

/* One file that a job's result can give. */
typedef struct {
    const char *plot;   /* its name */
    const char *format; /* "svg" or "graphml" */
    const char *trait;  /* NULL unless the plot is of one trait */
    char *name;         /* safe for a file, and unique among the job's in any letter case */
} LcPlotFile;

/* A GArray of LcPlotFile, for every plot of such a list and every trait. It points into both
 * arguments. */
GArray *lc_plot_files(const json_t *list, const json_t *summary);

/* The plot in one of its formats. It must be possible. */
GString *lc_plot_make(const LcPlot *plot, const char *format, const LcPlotRequest *request,
                      GError **error);
