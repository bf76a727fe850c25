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

typedef struct {
    const LcJobType *type;
    const json_t *options;        /* LC_DELIVERY_OPTIONS, and perhaps `dry_run` */
    const GPtrArray *input_paths; /* of the files that must not be replaced */

    /* Optional, where plots are not to be made from the outcome's tables. Gives NULL and no error
     * for one that cannot be had. */
    GString *(*get_plot)(void *context, const LcPlotFile *file, GError **error);
    void *context;
} LcDelivery;

/* Makes the folders and checks the paths, so that a mistake shows before the job's work. */
bool lc_delivery_prepare(const LcDelivery *delivery, GError **error) LC_MUST_CHECK;

/* Writes the outputs, the summary and the warnings. Fails with the job's error, if it has one. */
bool lc_deliver(const LcDelivery *delivery, const LcOutcome *outcome, GError **error) LC_MUST_CHECK;
