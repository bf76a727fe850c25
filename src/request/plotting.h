/* Which plots a job has, and making one. The daemon and the command line both come here, and so
 * give the same bytes. */
#pragma once

#include "request/job_type.h"

/* The names of the traits in a job's summary, which must outlive them; none for a ranking. */
GPtrArray *lc_summary_traits(const json_t *summary);

/* One file that a job's result can give. */
typedef struct {
    const LcPlot *plot;
    const char *format; /* "svg" or "graphml" */
    const char *trait;  /* NULL unless the plot is of one trait */
    char *name;         /* safe for a file, and unique among the job's in any letter case */
} LcPlotFile;

/* A GArray of LcPlotFile, for every plot and trait. It points into `summary`. */
GArray *lc_plot_files(const LcJobType *type, const json_t *summary);

/* The formats of a plot; ends with NULL. */
const char *const *lc_plot_formats(const LcPlot *plot);

/* False where the result is older than a table that the plot needs. */
bool lc_plot_is_possible(const LcPlot *plot, const LcTableSource *source);

/* The file's content. The plot must be possible. */
GString *lc_plot_make(const LcPlotFile *file, const LcTableSource *source, size_t top,
                      GError **error);
