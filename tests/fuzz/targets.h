/* The fuzz targets: one for each parser, and the same for libFuzzer and for the replay of seeds. */
#pragma once

#include "formats/file.h"
#include "locinet/report.h"

typedef struct {
    const char *name; /* also the folder of its seeds */
    /* The names of the files that an input is cut into at its form feeds, separated by spaces. */
    const char *file_names;
    bool (*read)(const LcFile *files, size_t n_files, LcReport *report, GError **error);
} FuzzTarget;

/* Ends with one that has no name. */
extern const FuzzTarget FUZZ_TARGETS[];

/* Whether the input was accepted. Aborts if the reader breaks a promise of readers.h. */
bool fuzz_run(const FuzzTarget *target, const uint8_t *bytes, size_t size);
