/* Stretches of a chromosome, as users type them. */
#pragma once

#include "locinet/genotypes.h"

typedef struct {
    uint32_t chromosome; /* an index into the names that it was parsed with */
    int64_t start, end;  /* inclusive */
    uint32_t also_on;    /* the pseudoautosomal regions, for a region on X; or else `chromosome` */
} LcRegion;

/* Reads `6:25000000-34000000`, one position (`6:25000000`) or a whole chromosome (`chr6`). Fails
 * with LC_ERROR_USAGE for other text, and for a chromosome that is none of `chromosomes`, which
 * the message calls "the WHOSE chromosomes". */
bool lc_region_parse(const char *text, const LcNames *chromosomes, const char *whose,
                     LcRegion *region, GError **error) LC_MUST_CHECK;

/* A comma-separated list cuts `6:25,000,000` apart. This puts such items together again, in place.
 * `list` ends with NULL, and may be NULL. */
void lc_rejoin_positions(char **list, const LcNames *chromosomes);

static inline bool lc_region_holds(LcRegion region, const LcVariant *variant)
{
    return (variant->chromosome == region.chromosome || variant->chromosome == region.also_on) &&
           variant->position >= region.start && variant->position <= region.end;
}
