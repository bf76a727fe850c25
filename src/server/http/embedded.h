/* Files that are compiled into the daemon by src/web/meson.build. */
#pragma once

#include "base/embedded.h"

/* The page's files are named by their path below src/, and the others without a folder. */
extern const LcEmbeddedFile lc_page_files[];
extern const LcEmbeddedFile lc_example_files[];
extern const LcEmbeddedFile lc_schema_files[];
