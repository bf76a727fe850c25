#include "formats/sumstats_columns.h"

#include "formats/variant_columns.h"
#include "locinet/builds.h"

#define ID_NAMES                                                                                   \
    "hmrsid|rsid|rsids|rsnumber|rs|snp|snpid|snpname|markername|markerid|marker|variantid|"        \
    "variant|varid|hmvariantid|id|name|predictor|uniqid|cptid|chrposid|chrpos|chrposition|chrbp"

/* The best name comes first. docs/summary-statistics.md gives the reasons for the order. */
static const struct {
    const char *key, *names;
} ROLES[LC_N_ROLES] = {
    [LC_ROLE_ID] = {"id", ID_NAMES},
    [LC_ROLE_SECOND_ID] = {"second_id", ID_NAMES},
    [LC_ROLE_CHROMOSOME] = {"chrom",
                            "hmchrom|" LC_CHROMOSOME_NAMES "|chrid|chrname|hg19chrc|chrnum"},
    [LC_ROLE_POSITION] = {"pos", "hmpos|ps|beg|basepair|basepairposition|" LC_POSITION_NAMES},
    [LC_ROLE_ALLELE] = {"allele", "hmeffectallele|effectallele|ea|a1|allele1|alleleb|testedallele|"
                                  "codedallele|incallele|riskallele"},
    [LC_ROLE_OTHER_ALLELE] = {"other_allele",
                              "hmotherallele|otherallele|noneffectallele|nea|oa|a2|allele2|allele0|"
                              "a0|allelea|noncodedallele|decallele"},
    [LC_ROLE_REF] = {"ref", "ref|refallele|referenceallele"},
    [LC_ROLE_ALT] = {"alt", "alt|altallele|alternativeallele|alternateallele"},
    [LC_ROLE_FREQUENCY] = {"frequency",
                           "effectallelefrequency|hmeffectallelefrequency|eaf|a1freq|af1|freq1|"
                           "freqa1|frq|freq|af|afalt|altfreq|afallele2|freqtestedallele|"
                           "freqtestedalleleinhrs|fcon|fu|maf|minoraf|allmaf"},
    [LC_ROLE_TEST] = {"test", "test"},
    [LC_ROLE_P] = {"p", "p|pvalue|pval|pvalues|allinvvarmetap|pboltlmm|pboltlmminf|plrt|pwald|"
                        "pscore|plinreg|frequentistaddpvalue|waldp|scorepval|spapval|gcpvalue|pgc|"
                        "pvalueassociation|pmeta|metap|mtagpval"},
    [LC_ROLE_LOG_P] = {"neg_log10_p",
                       "log10p|neglog10p|neglog10pvalue|neglog10pval|neglogpvalue|mlogp|mlog10p|"
                       "minuslog10p|log10pvalue|log10pval|lp|allinvvarmetamlogp|neglog10pvalmeta"},
    [LC_ROLE_Z] = {"z", "z|zscore|zstat|zstatistic|zvalue|gczscore|mtagz"},
    [LC_ROLE_EFFECT] = {"effect", "beta|hmbeta|allinvvarmetabeta|effect|effectsize|b|es|logor|"
                                  "logodds|estimate|est|stdbeta|frequentistaddbeta1"},
    [LC_ROLE_ODDS_RATIO] = {"odds_ratio", "or|oddsratio|hmoddsratio|hazardratio"},
    [LC_ROLE_STANDARD_ERROR] = {"se", "se|standarderror|stderr|sebeta|allinvvarmetasebeta|logorse|"
                                      "stderrlogor|orse|estse|frequentistaddse1"},
    [LC_ROLE_CHI_SQUARE] = {"chi_square", "chisqboltlmm|chisqboltlmminf|chisq|chi2|chisquare"},
};

/* The first that has both columns. */
static const struct {
    const char *format, *one, *other;
} FORMATS[] = {
    {"GWAS Catalog", "basepairlocation", "chromosome"},
    {"BOLT-LMM", "pboltlmm|pboltlmminf", "snp"},
    {"SAIGE", "tstat", "afallele2"},
    {"regenie", "log10p", "genpos"},
    {"GEMMA", "pwald|plrt|pscore", "rs"},
    {"FinnGen", "mlogp|allinvvarmetamlogp", "ref"},
    {"METAL", "markername", "direction"},
    {"GWAMA", "rsnumber", "qstatistic"},
    {"EPACTS", "markerid", "callrate"},
    {"fastGWA", "af1", "snp"},
    {"PLINK 2", "obsct", "id"},
    {"PLINK", "nmiss|fu", "bp"},
};

const char *lc_column_role_key(LcColumnRole role)
{
    return ROLES[role].key;
}

char *lc_sumstats_known_names(void)
{
    GString *names = g_string_new(NULL);
    for (LcColumnRole role = 0; role < LC_N_ROLES; role++)
        g_string_append_printf(names, "%s%s", role ? "|" : "", ROLES[role].names);
    return g_string_free(names, false);
}

static bool has(const LcSumstatsColumns *columns, LcColumnRole role)
{
    return columns->of[role] != LC_NO_COLUMN;
}

static size_t find_chosen(LcRows *rows, LcColumnRole role, const char *choice)
{
    size_t in_any_case = LC_NO_COLUMN;
    for (size_t column = 0; rows->header && rows->header[column]; column++) {
        if (g_str_equal(rows->header[column], choice))
            return column;
        if (g_ascii_strcasecmp(rows->header[column], choice + (*choice == '#')) == 0)
            in_any_case = column;
    }
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(choice, 10, 1, rows->layout.n_columns, &number, NULL))
        return number - 1;
    if (in_any_case == LC_NO_COLUMN) {
        g_autofree char *header = rows->header ? g_strjoinv(", ", rows->header) : NULL;
        lc_lines_fail(rows->lines, "%s_column is '%.60s', but the %zu columns are %.400s",
                      ROLES[role].key, choice, rows->layout.n_columns,
                      header ? header : "without names; give a number");
    }
    return in_any_case;
}

static bool is_anything(const char *text G_GNUC_UNUSED)
{
    return true;
}

/* As 1:12345 does, and the number 1 234 567 does not. */
static bool spells_coordinate(const char *text)
{
    return lc_is_coordinate(text) && !lc_is_number(text);
}

static bool is_negative(const char *text)
{
    return *text == '-' && text[strspn(text, "-0.,")];
}

/* The column with the earliest of `names` whose values mostly pass `test`, other than `taken`. */
static size_t best_column_with(const LcRows *rows, const char *names, bool (*test)(const char *),
                               size_t taken)
{
    size_t best = LC_NO_COLUMN;
    int best_rank = INT_MAX;
    for (size_t column = 0; rows->header && rows->header[column]; column++) {
        int rank = lc_name_rank(rows->header[column], names);
        if (rank >= 0 && rank < best_rank && column != taken &&
            lc_rows_mostly(rows, column, test)) {
            best = column;
            best_rank = rank;
        }
    }
    return best;
}

/* Panels mostly have rsIDs, so a column of those goes first whatever its name. */
static void find_ids(LcSumstatsColumns *columns, const LcRows *rows)
{
    size_t id = best_column_with(rows, ID_NAMES, lc_is_rsid, LC_NO_COLUMN);
    if (id == LC_NO_COLUMN)
        id = lc_rows_column(rows, ID_NAMES);
    if (id == columns->of[LC_ROLE_POSITION])
        id = LC_NO_COLUMN;
    for (size_t column = 0; id == LC_NO_COLUMN && column < MIN(rows->layout.n_required, 8);
         column++)
        if (lc_rows_mostly(rows, column, lc_is_rsid))
            id = column;
    size_t second = LC_NO_COLUMN;
    if (!has(columns, LC_ROLE_POSITION))
        second = best_column_with(rows, ID_NAMES "|" LC_COORDINATE_NAMES, spells_coordinate, id);
    if (second == LC_NO_COLUMN)
        second = best_column_with(rows, ID_NAMES, lc_is_rsid, id);
    if (second == LC_NO_COLUMN && id != LC_NO_COLUMN && !lc_rows_mostly(rows, id, lc_is_rsid))
        second = best_column_with(rows, ID_NAMES, is_anything, id);
    columns->of[LC_ROLE_ID] = id == LC_NO_COLUMN ? second : id;
    columns->of[LC_ROLE_SECOND_ID] = id == LC_NO_COLUMN ? LC_NO_COLUMN : second;
}

static size_t first_match(const LcRows *rows, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    for (size_t column = 0; rows->header && rows->header[column]; column++)
        if (g_regex_match(regex, rows->header[column], 0, NULL))
            return column;
    return LC_NO_COLUMN;
}

/* Columns whose names hold a build, a sample size or the trait. */
static void find_by_pattern(LcSumstatsColumns *columns, const LcRows *rows)
{
    static const char *const PATTERNS[LC_N_ROLES] = {
        [LC_ROLE_POSITION] = "^(pos|position|bp)\\W*_?(hg|b|grch|build)\\d\\d\\W*$",
        [LC_ROLE_FREQUENCY] = "^FRQ_U_\\d+$",  /* the PGC's daner */
        [LC_ROLE_P] = "\\.(FarmCPU|MLM|GLM)$", /* rMVP */
    };
    for (LcColumnRole role = 0; role < LC_N_ROLES; role++)
        if (PATTERNS[role] && !has(columns, role))
            columns->of[role] = first_match(rows, PATTERNS[role]);
}

static void find_by_name(LcSumstatsColumns *columns, const LcRows *rows)
{
    for (LcColumnRole role = 0; role < LC_N_ROLES; role++)
        columns->of[role] = lc_rows_column(rows, ROLES[role].names);
    if (has(columns, LC_ROLE_POSITION) &&
        lc_rows_mostly(rows, columns->of[LC_ROLE_POSITION], spells_coordinate))
        columns->of[LC_ROLE_POSITION] = LC_NO_COLUMN;
    find_by_pattern(columns, rows);
    find_ids(columns, rows);
    /* PLINK's STAT is a z or a t. SAIGE's Tstat is neither, but comes with a standard error. */
    if (!has(columns, LC_ROLE_Z) && !has(columns, LC_ROLE_STANDARD_ERROR) &&
        has(columns, LC_ROLE_TEST))
        columns->of[LC_ROLE_Z] = lc_rows_column(rows, "stat|tstat");
}

/* A statistic that the user names in place of the usual one is the only one, since the others may
 * be of another test. */
static void apply_choices(LcSumstatsColumns *columns, LcRows *rows, const LcColumnChoices *choices)
{
    const char *const *chosen = choices->of;
    LcColumnRole first = LC_ROLE_P;
    while (first < LC_N_ROLES && !chosen[first])
        first++;
    size_t usual_p = columns->of[LC_ROLE_P];
    for (LcColumnRole role = 0; role < LC_N_ROLES; role++)
        if (chosen[role])
            columns->of[role] = find_chosen(rows, role, chosen[role]);
    if (chosen[LC_ROLE_ID])
        columns->of[LC_ROLE_SECOND_ID] = LC_NO_COLUMN;
    bool is_usual_p = usual_p == LC_NO_COLUMN || usual_p == columns->of[LC_ROLE_P];
    if (first == LC_N_ROLES || (first == LC_ROLE_P && is_usual_p))
        return;
    bool wants_ratio = chosen[LC_ROLE_EFFECT] || chosen[LC_ROLE_STANDARD_ERROR];
    for (LcColumnRole role = LC_ROLE_P; role < LC_N_ROLES; role++) {
        bool is_of_ratio = role >= LC_ROLE_EFFECT && role <= LC_ROLE_STANDARD_ERROR;
        if (!chosen[role] && !(wants_ratio && is_of_ratio))
            columns->of[role] = LC_NO_COLUMN;
    }
}

static bool is_column_named(const LcRows *rows, size_t column, const char *names)
{
    return rows->header && column != LC_NO_COLUMN && lc_is_named(rows->header[column], names);
}

static void move_column(LcSumstatsColumns *columns, LcColumnRole from, LcColumnRole to)
{
    columns->of[to] = columns->of[from];
    columns->of[from] = LC_NO_COLUMN;
}

static void drop_unused(LcSumstatsColumns *columns)
{
    size_t *of = columns->of;
    if (!has(columns, LC_ROLE_CHROMOSOME))
        of[LC_ROLE_POSITION] = LC_NO_COLUMN;
    if (!has(columns, LC_ROLE_STANDARD_ERROR))
        of[LC_ROLE_EFFECT] = of[LC_ROLE_ODDS_RATIO] = LC_NO_COLUMN;
    if (!has(columns, LC_ROLE_EFFECT) && !has(columns, LC_ROLE_ODDS_RATIO))
        of[LC_ROLE_STANDARD_ERROR] = LC_NO_COLUMN;
    if (!has(columns, LC_ROLE_ALLELE))
        move_column(columns, has(columns, LC_ROLE_ALT) ? LC_ROLE_ALT : LC_ROLE_REF, LC_ROLE_ALLELE);
    if (has(columns, LC_ROLE_OTHER_ALLELE))
        of[LC_ROLE_REF] = of[LC_ROLE_ALT] = LC_NO_COLUMN;
}

LcSumstatsColumns lc_sumstats_columns_find(LcRows *rows, const LcColumnChoices *choices)
{
    LcSumstatsColumns columns = {0};
    size_t *of = columns.of;
    find_by_name(&columns, rows);
    apply_choices(&columns, rows, choices);
    if (is_column_named(rows, of[LC_ROLE_P], ROLES[LC_ROLE_LOG_P].names))
        move_column(&columns, LC_ROLE_P, LC_ROLE_LOG_P);
    if (is_column_named(rows, of[LC_ROLE_EFFECT], ROLES[LC_ROLE_ODDS_RATIO].names))
        move_column(&columns, LC_ROLE_EFFECT, LC_ROLE_ODDS_RATIO);
    drop_unused(&columns);
    columns.is_log_p_negative =
        has(&columns, LC_ROLE_LOG_P) && lc_rows_mostly(rows, of[LC_ROLE_LOG_P], is_negative);
    if (rows->header && has(&columns, LC_ROLE_POSITION))
        columns.build = lc_rows_column(rows, "hmpos|hmcoordinateconversion") != LC_NO_COLUMN
                            ? "GRCh38"
                            : lc_build_find(rows->header[of[LC_ROLE_POSITION]]);
    return columns;
}

bool lc_sumstats_columns_name_variants(const LcSumstatsColumns *columns)
{
    return has(columns, LC_ROLE_ID) || has(columns, LC_ROLE_POSITION);
}

bool lc_sumstats_columns_give_statistic(const LcSumstatsColumns *columns)
{
    for (LcColumnRole role = LC_ROLE_P; role < LC_N_ROLES; role++)
        if (has(columns, role))
            return true;
    return false;
}

void lc_sumstats_columns_report(const LcSumstatsColumns *columns, const LcRows *rows)
{
    LcReport *section = lc_report_section(rows->report, "columns");
    for (LcColumnRole role = 0; role < LC_N_ROLES; role++) {
        if (!has(columns, role))
            continue;
        g_autofree char *number = g_strdup_printf("%zu", columns->of[role] + 1);
        lc_report_text(section, ROLES[role].key,
                       rows->header ? rows->header[columns->of[role]] : number);
    }
}

const char *lc_sumstats_format(const LcRows *rows)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (lc_rows_column(rows, FORMATS[i].one) != LC_NO_COLUMN &&
            lc_rows_column(rows, FORMATS[i].other) != LC_NO_COLUMN)
            return FORMATS[i].format;
    return "table";
}
