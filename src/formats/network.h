/* The parser behind lc_read_network(). */
#pragma once

#include "formats/file.h"
#include "locinet/network.h"

/* It neither uses nor leaves an index. */
LcNetwork *lc_parse_network(const LcFile *file, LcReport *report, GError **error);
