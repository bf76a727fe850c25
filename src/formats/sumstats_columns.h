/* Which columns of a table of summary statistics hold what. */
#pragma once

#include "formats/rows.h"

typedef enum {
    LC_ROLE_ID,
    LC_ROLE_SECOND_ID, /* for rows that lack the first, and for the position that it may spell */
    LC_ROLE_CHROMOSOME,
    LC_ROLE_POSITION,
    LC_ROLE_ALLELE,
    LC_ROLE_OTHER_ALLELE,
    LC_ROLE_REF,
    LC_ROLE_ALT,
    LC_ROLE_FREQUENCY,
    LC_ROLE_TEST,

    /* What gives z^2, the best first. */
    LC_ROLE_P,
    LC_ROLE_LOG_P, /* -log10 p */
    LC_ROLE_Z,
    LC_ROLE_EFFECT,
    LC_ROLE_ODDS_RATIO,
    LC_ROLE_STANDARD_ERROR,
    LC_ROLE_CHI_SQUARE,
    LC_N_ROLES,
} LcColumnRole;

/* The user's name for each role's column, or its number from 1; NULL to tell it from the header. */
typedef struct {
    const char *of[LC_N_ROLES];
} LcColumnChoices;

typedef struct {
    size_t of[LC_N_ROLES];  /* LC_NO_COLUMN where the table has none */
    bool is_log_p_negative; /* the column holds log10 p itself */
    const char *build;      /* a constant, where the names of the columns imply it; or NULL */
} LcSumstatsColumns;

/* What reports and settings call a role, such as "p" in `p_column`. */
const char *lc_column_role_key(LcColumnRole role);

/* All names that mark a header, for an LcRowsFormat. Free them with g_free(). */
char *lc_sumstats_known_names(void);

/* Before the first row. Notes a failure in `rows` for a choice that names no column. */
LcSumstatsColumns lc_sumstats_columns_find(LcRows *rows, const LcColumnChoices *choices);

/* Whether the columns say which variant a row is about, and whether they give its z^2. */
bool lc_sumstats_columns_name_variants(const LcSumstatsColumns *columns);
bool lc_sumstats_columns_give_statistic(const LcSumstatsColumns *columns);

/* Says in the section `columns` of the rows' report which column was taken for what. */
void lc_sumstats_columns_report(const LcSumstatsColumns *columns, const LcRows *rows);

/* The program or standard that the header shows, such as "BOLT-LMM", or else "table". */
const char *lc_sumstats_format(const LcRows *rows);
