/* How files give a variant's *coordinate*, its chromosome and position: in one word such as
 * chr10_1500, or in columns. */
#pragma once

#include "formats/column_names.h"
#include "formats/rows.h"

#define LC_LISTED_ID_NAMES LC_VARIANT_ID_NAMES "|variants|snps|rsids|leadsnp"
#define LC_POSITION_NAMES                                                                          \
    "pos|position|bp|chrpos|basepairlocation|genpos|variantpos|snppos|bppos|positionbp|posbp"
#define LC_COORDINATE_NAMES "location|locations|chrpos|chrposition|chrbp|position|pos"
#define LC_VARIANT_COLUMN_NAMES                                                                    \
    LC_LISTED_ID_NAMES "|chrid|" LC_CHROMOSOME_NAMES "|" LC_POSITION_NAMES "|" LC_COORDINATE_NAMES

typedef struct {
    char chromosome[128];
    int64_t position;  /* 1 to LC_MAX_POSITION */
    const char *build; /* a constant, where the variant's name states it; or NULL */
} LcCoordinate;

/* Reads chr10_1500, 10:1500, chr10:1500:A:G, 10-1500-A-G, GTEx's chr10_1500_A_G_b38 and their like.
 * The name of a contig may hold underscores. False for an id that is not a coordinate. */
bool lc_parse_coordinate(const char *text, LcCoordinate *coordinate);

/* False for a missing chromosome, for PLINK's 0, and for a position that is out of range. */
bool lc_set_coordinate(LcCoordinate *coordinate, const char *chromosome, int64_t position);

bool lc_is_coordinate(const char *text);
bool lc_is_rsid(const char *text);

/* Like lc_is_coordinate(), but false for what may be a title, such as Table_1 or 2024-05-17. */
bool lc_is_surely_coordinate(const char *text);

/* Each is LC_NO_COLUMN where the table has none. */
typedef struct {
    size_t id;
    size_t spelled; /* holds coordinates as one word; it may be `id` too */
    size_t chromosome, position;
    size_t end;         /* beside a position that is the start of a span */
    bool is_zero_based; /* as in BED */
    const char *build;  /* a constant, where the name of `position` states it; or NULL */
} LcVariantColumns;

/* Before the first row: finds the columns by their names or, without a header, by their values. */
LcVariantColumns lc_variant_columns_find(LcRows *rows);

bool lc_variant_columns_hold(const LcVariantColumns *columns, size_t column);

/* The coordinate of the current row's variant; false if it has none, or after noting a failure. */
bool lc_variant_columns_coordinate(const LcVariantColumns *columns, LcRows *rows,
                                   LcCoordinate *coordinate);

/* Keeps the constant `build` (or NULL) in `*known`, or notes a failure if that is another. */
void lc_note_build(LcLines *lines, const char **known, const char *build);
