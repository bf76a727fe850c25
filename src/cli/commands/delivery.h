/* Handing a job's outcome to the user, in the same way wherever the job ran. */
#pragma once

#include "engine/job.h"
#include "request/plotting.h"

/* Entries for a command's table of options. */
/* clang-format off */
#define LC_DELIVERY_OPTIONS \
    {"output", LC_PARAMETER_TEXT, .placeholder = "FILE", \
     .help = "Write the result to this file, not to standard output"}, \
    {"format", LC_PARAMETER_CHOICE, LC_CHOICES("tsv", "csv", "json"), \
     .help = "CSV is for spreadsheets; JSON also has the summary, warnings and provenance; by " \
             "default tsv, unless --output ends in .csv or .json"}, \
    {"tables", LC_PARAMETER_TEXT, .placeholder = "FOLDER", \
     .help = "Also write all of the job's tables into this folder, and as job.json its summary, " \
             "warnings and provenance"}, \
    {"plots", LC_PARAMETER_TEXT, .placeholder = "FOLDER", \
     .help = "Also write the job's plots into this folder as SVG, and its networks as GraphML"}, \
    {"detail", LC_PARAMETER_TEXT, .placeholder = "ID", \
     .help = "In place of the table, write as JSON what is behind the row with this id or symbol"}, \
    {"quiet", LC_PARAMETER_FLAG, "false", .help = "Show no progress and no summary"}
/* clang-format on */

/* A job on a server, which makes some outputs itself. */
typedef struct {
    void *context;

    /* Gives NULL and no error for a plot that cannot be had. */
    GString *(*get_plot)(void *context, const LcPlotFile *file, GError **error);

    /* For a job of a type that this program does not know: what lc_plot_list() and
     * lc_job_type_detail() give on the server. `trait` may be NULL. */
    json_t *(*list_plots)(void *context, GError **error);
    json_t *(*get_detail)(void *context, const char *id, const char *trait, GError **error);
} LcRemoteOutputs;

typedef struct {
    const LcJobType *type;         /* NULL where only the server knows it */
    const json_t *options;         /* LC_DELIVERY_OPTIONS, and perhaps `dry_run` */
    const GPtrArray *input_paths;  /* of the files that must not be replaced */
    const LcRemoteOutputs *remote; /* NULL for a job that ran here */
} LcDelivery;

/* Makes the folders and checks the paths, so that a mistake shows before the job's work. */
bool lc_delivery_prepare(const LcDelivery *delivery, GError **error) LC_MUST_CHECK;

/* Writes the outputs, the summary and the warnings. Fails with the job's error, if it has one. */
bool lc_deliver(const LcDelivery *delivery, const LcOutcome *outcome, GError **error) LC_MUST_CHECK;
