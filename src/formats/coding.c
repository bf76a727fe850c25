/* Coding links, from VEP's text and VCF output, from PolyPhen-2's own, and from plain tables. */
#include "formats/link_table.h"
#include "formats/readers.h"
#include "formats/vcf.h"
#include "locinet/builds.h"

#define POLYPHEN_NAMES                                                                             \
    "polyphen|polyphen2|polyphenprediction|polyphenpred|polyphen2hdivpred|polyphen2hvarpred|"      \
    "prediction|polyphenscore|polyphen2score|polyphen2hdivscore|polyphen2hvarscore|pph2prob"

enum {
    MAX_WAITING_LINKS = 100000 /* far more than one variant has */
};

/* The scores above which PolyPhen's two models give their labels. VEP's is HumVar. */
typedef struct {
    double possibly, probably;
} Cutoffs;

static const Cutoffs HUMVAR = {0.446, 0.908}, HUMDIV = {0.452, 0.956};

/* Those that VEP rates HIGH, for output that leaves the impact out. */
static const char *const HIGH_CONSEQUENCES[] = {
    "transcript_ablation",      "splice_acceptor_variant",
    "splice_donor_variant",     "stop_gained",
    "frameshift_variant",       "stop_lost",
    "transcript_amplification", "start_lost",
};

static const LcRowsFormat FORMAT = {
    LC_LINK_COLUMN_NAMES "|uploadedvariation|consequence|impact|extra|" POLYPHEN_NAMES,
    .min_columns = 2,
};

typedef struct {
    LcLinkReader links;
    bool has_predictions; /* the format has predictions, so only a damaging row is a link */
    size_t n_scored;      /* by PolyPhen */
    Cutoffs cutoffs;
} Reader;

/* What is said of one variant in one transcript. No text is NULL. */
typedef struct {
    const char *gene, *symbol, *polyphen, *impact, *consequence;
} Effect;

static bool is_polyphen_label(const char *text)
{
    return g_str_has_prefix(text, "benign") || g_str_has_prefix(text, "probably") ||
           g_str_has_prefix(text, "possibly");
}

/* `call` is a label, a score or both, as in probably_damaging(0.97); or dbNSFP's letter. */
static uint16_t kinds_of_call(const char *call, Cutoffs cutoffs, bool *is_unreadable)
{
    double score = 0;
    if ((lc_parse_number(call, '.', &score) != LC_NUMBER &&
         lc_parse_number(call, ',', &score) != LC_NUMBER) ||
        score < 0 || score > 1) {
        score = 0;
        *is_unreadable |= !lc_is_missing(call) && !g_str_equal(call, "B") &&
                          !strcasestr(call, "benign") && !strcasestr(call, "unknown");
    }
    if (strcasestr(call, "probably") || g_str_equal(call, "D") || score > cutoffs.probably)
        return LC_LINK_CODING;
    bool is_possible =
        strcasestr(call, "possibly") || g_str_equal(call, "P") || score > cutoffs.possibly;
    return is_possible ? LC_LINK_POSSIBLY_CODING : 0;
}

/* dbNSFP has a call for each transcript, as in D;P;B, and the worst counts. */
static uint16_t polyphen_kinds(const char *calls, Cutoffs cutoffs, bool *is_unreadable)
{
    bool has_decimal_comma = !strchr(calls, '.') && g_ascii_isdigit(*calls);
    g_auto(GStrv) all = g_strsplit_set(calls, has_decimal_comma ? ";&" : ";&,", -1);
    uint16_t kinds = 0;
    for (char **call = all; *call && kinds != LC_LINK_CODING; call++) {
        uint16_t found = kinds_of_call(*call, cutoffs, is_unreadable);
        kinds = found ? found : kinds;
    }
    return kinds;
}

static bool has_high_impact(const Effect *effect)
{
    if (!lc_is_missing(effect->impact))
        return g_ascii_strcasecmp(effect->impact, "HIGH") == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(HIGH_CONSEQUENCES); i++)
        if (strstr(effect->consequence, HIGH_CONSEQUENCES[i]))
            return true;
    return false;
}

static void add_effect(Reader *reader, const LcCoordinate *coordinate, const Effect *effect)
{
    reader->n_scored += !lc_is_missing(effect->polyphen);
    bool is_certain = !reader->has_predictions || has_high_impact(effect);
    bool is_unreadable = false;
    LcLink link = {
        .kinds = is_certain ? LC_LINK_CODING
                            : polyphen_kinds(effect->polyphen, reader->cutoffs, &is_unreadable)};
    if (link.kinds)
        lc_link_reader_add(&reader->links, coordinate, effect->gene, effect->symbol, link);
    else
        lc_report_drop(reader->links.report,
                       is_unreadable ? "unreadable_polyphen_calls" : "not_damaging", "line %zu",
                       reader->links.lines->number);
}

static size_t find_field(const LcFields *header, const char *names)
{
    for (size_t i = 0; i < header->count; i++)
        if (lc_is_named(header->at[i], names))
            return i;
    return LC_NO_COLUMN;
}

/* The best of the usual names, or else any that is PolyPhen's. dbNSFP's rank scores have a scale of
 * their own. */
static size_t find_polyphen(Reader *reader, char *const *names, size_t count)
{
    size_t best = LC_NO_COLUMN;
    int best_rank = INT_MAX;
    for (size_t i = 0; i < count; i++) {
        int rank = lc_name_rank(names[i], POLYPHEN_NAMES);
        if (rank < 0 && strcasestr(names[i], "polyphen") && !strcasestr(names[i], "rank"))
            rank = INT_MAX - 1;
        if (rank >= 0 && rank < best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    if (best != LC_NO_COLUMN && strcasestr(names[best], "div"))
        reader->cutoffs = HUMDIV;
    return best;
}

static const char *field_at(const LcFields *fields, size_t index)
{
    return index < fields->count ? fields->at[index] : "";
}

/* Among fields such as KEY=value; NULL if none has the key. */
static char *value_of(const LcFields *fields, const char *key_and_sign)
{
    for (size_t i = 0; i < fields->count; i++)
        if (g_str_has_prefix(fields->at[i], key_and_sign))
            return fields->at[i] + strlen(key_and_sign);
    return NULL;
}

static void read_vcf_records(Reader *reader, LcVcf *vcf)
{
    g_auto(LcFields) fields = {0};
    lc_fields_split(&fields, vcf->vep_fields, strlen(vcf->vep_fields), '|');
    size_t gene = find_field(&fields, "gene"), symbol = find_field(&fields, "symbol");
    size_t polyphen = find_polyphen(reader, fields.at, fields.count);
    size_t impact = find_field(&fields, "impact");
    size_t consequence = find_field(&fields, "consequence");
    while (lc_vcf_next(vcf)) {
        LcCoordinate coordinate;
        bool is_placed = lc_set_coordinate(&coordinate, vcf->chromosome, vcf->position);
        lc_fields_split(&fields, vcf->info, strlen(vcf->info), ';');
        for (char *rest = value_of(&fields, "CSQ="), *entry; (entry = strsep(&rest, ","));) {
            lc_fields_split(&fields, entry, strlen(entry), '|');
            Effect effect = {field_at(&fields, gene), field_at(&fields, symbol),
                             field_at(&fields, polyphen), field_at(&fields, impact),
                             field_at(&fields, consequence)};
            add_effect(reader, is_placed ? &coordinate : NULL, &effect);
        }
    }
}

/* Takes over `lines`. */
static bool read_vcf(Reader *reader, LcLines *lines, GError **error)
{
    g_autoptr(LcVcf) vcf = lc_vcf_new(lines, error);
    if (!vcf)
        return false;
    if (vcf->is_binary || !vcf->vep_fields)
        return lc_fail(error, LC_ERROR_INPUT, "%s is %s", vcf->lines->name,
                       vcf->is_binary
                           ? "a BCF; turn it into a VCF with `bcftools view`"
                           : "a VCF without VEP's CSQ field; annotate it with `vep --vcf "
                             "--polyphen b`");
    lc_report_text(reader->links.report, "format", "VEP VCF");
    vcf->skips_calls = true;
    reader->links.lines = vcf->lines;
    reader->links.table->build = vcf->build;
    read_vcf_records(reader, vcf);
    lc_report_count(reader->links.report, "rows", vcf->counts.of[LC_RECORDS]);
    return lc_lines_finish(vcf->lines, error);
}

/* The coordinate and the gene are only in the comment that ends a row, as in "#
 * chr1:100|AC|uc001aaa.1+|ABC|NP_01". */
static void add_polyphen_row(Reader *reader, LcFields *fields, size_t prediction)
{
    Effect effect = {"", "", field_at(fields, prediction), "", ""};
    const char *accession = fields->at[0];
    char *comment = fields->at[fields->count - 1];
    comment += strspn(comment, "# ");
    lc_fields_split(fields, comment, strlen(comment), '|');
    effect.gene = *field_at(fields, 3) ? field_at(fields, 3) : accession;
    LcCoordinate coordinate;
    add_effect(reader, lc_parse_coordinate(field_at(fields, 0), &coordinate) ? &coordinate : NULL,
               &effect);
}

static bool read_polyphen(Reader *reader, LcLines *lines, GError **error)
{
    lc_report_text(reader->links.report, "format", "PolyPhen-2");
    reader->links.lines = lines;
    g_auto(LcFields) fields = {0};
    size_t prediction = LC_NO_COLUMN, n_rows = 0;
    for (char *line; (line = lc_lines_next(lines));) {
        lc_fields_split(&fields, line, lines->length, '\t');
        if (g_str_has_prefix(fields.at[0], "#o_acc")) {
            prediction = find_field(&fields, "prediction");
        } else if (*fields.at[0] && *fields.at[0] != '#') {
            add_polyphen_row(reader, &fields, prediction);
            n_rows++;
        }
    }
    if (reader->links.n_unplaced > reader->links.n_added)
        lc_lines_fail(lines, "the rows have no genomic position; PolyPhen-2 gives one only for "
                             "variants that were submitted by position or by rsID");
    lc_report_count(reader->links.report, "rows", n_rows);
    return lc_lines_finish(lines, error);
}

typedef struct {
    LcLinkColumns link;
    size_t polyphen, impact, consequence, extra, allele, uploaded;
    bool is_vep;
} Columns;

static const char *column_or_extra(const LcRows *rows, size_t column, const LcFields *extra,
                                   const char *key_and_sign)
{
    const char *value = value_of(extra, key_and_sign);
    return value ? value : lc_rows_field(rows, column);
}

/* The rows of one variant in VEP's text. VEP drops the first base of an indel if all its alleles
 * share it, and starts one base after the VCF. Only the alleles together show whether it did. */
typedef struct {
    GString *name; /* with its Location */
    GArray *links; /* that wait for the shift */
    bool has_empty_allele, has_substitution;
    int64_t shift;
} Record;

static void add_waiting_links(Reader *reader, Record *record)
{
    GError *failure = NULL;
    for (guint i = 0; i < record->links->len && !failure; i++) {
        LcLink link = g_array_index(record->links, LcLink, i);
        link.site -= (LcSite)record->shift;
        if (!lc_links_add(&reader->links.table->links, link, &failure))
            lc_lines_fail_with(reader->links.lines, failure);
    }
    g_array_set_size(record->links, 0);
}

/* Cuts the end off a Location such as 1:100-160, and returns how many bases it spans. */
static int64_t cut_span(char *location)
{
    char *colon = strrchr(location, ':'), *dash = colon ? strchr(colon, '-') : NULL;
    if (!dash)
        return 1;
    *dash = '\0';
    return (int64_t)(g_ascii_strtoull(dash + 1, NULL, 10) - g_ascii_strtoull(colon + 1, NULL, 10) +
                     1);
}

/* Gives the start of the current row's Location, and updates the record's shift. */
static bool read_location(Reader *reader, const Columns *columns, LcRows *rows, Record *record,
                          LcCoordinate *coordinate)
{
    const char *id = lc_rows_field(rows, columns->uploaded);
    const char *allele = lc_rows_field(rows, columns->allele);
    g_autofree char *location = g_strdup(lc_rows_field(rows, columns->link.variant.spelled));
    g_autofree char *name = g_strconcat(id, "\t", location, NULL);
    if (!g_str_equal(name, record->name->str) || record->links->len == MAX_WAITING_LINKS) {
        add_waiting_links(reader, record);
        *record = (Record){g_string_assign(record->name, name), record->links};
    }
    int64_t span = cut_span(location);
    if (!lc_parse_coordinate(location, coordinate))
        return false;
    record->has_empty_allele |= g_str_equal(allele, "-");
    record->has_substitution |= !*allele || (int64_t)strlen(allele) == span;
    /* An insertion's Location is the two bases around it. */
    int64_t shift = record->has_empty_allele || (!record->has_substitution && span != 2);
    /* An id such as 1:100:AT:AGC settles it. Those with a slash are VEP's own. */
    LcCoordinate named;
    if (!strchr(id, '/') && lc_parse_coordinate(id, &named) &&
        (named.position == coordinate->position - 1 ||
         (named.position == coordinate->position && !record->has_empty_allele)))
        shift = coordinate->position - named.position;
    record->shift = MIN(shift, coordinate->position - 1);
    return true;
}

static void add_row(Reader *reader, const Columns *columns, LcRows *rows, LcFields *extra,
                    Record *record)
{
    if (columns->extra < rows->fields.count) {
        char *text = rows->fields.at[columns->extra];
        lc_fields_split(extra, text, strlen(text), ';');
    }
    Effect effect = {
        .gene = lc_rows_label(rows, columns->link.gene),
        .symbol = column_or_extra(rows, columns->link.symbol, extra, "SYMBOL="),
        .polyphen = column_or_extra(rows, columns->polyphen, extra, "PolyPhen="),
        .impact = column_or_extra(rows, columns->impact, extra, "IMPACT="),
        .consequence = lc_rows_field(rows, columns->consequence),
    };
    LcCoordinate coordinate;
    bool is_placed = columns->is_vep && columns->link.variant.position == LC_NO_COLUMN
                         ? read_location(reader, columns, rows, record, &coordinate)
                         : lc_variant_columns_coordinate(&columns->link.variant, rows, &coordinate);
    size_t n_before = reader->links.n_added;
    add_effect(reader, is_placed ? &coordinate : NULL, &effect);
    LcLinks *links = &reader->links.table->links;
    if (record->name->len > 0 && reader->links.n_added > n_before && !rows->lines->failure)
        g_array_append_vals(record->links, &links->at[--links->count], 1);
    extra->count = 0;
}

static Columns find_columns(Reader *reader, LcRows *rows)
{
    Columns columns = {lc_link_columns_find(rows)};
    columns.polyphen =
        find_polyphen(reader, rows->header, rows->header ? rows->layout.n_columns : 0);
    for (size_t i = 0; columns.polyphen == LC_NO_COLUMN && i < rows->layout.n_columns; i++)
        if (lc_rows_mostly(rows, i, is_polyphen_label))
            columns.polyphen = i;
    columns.impact = lc_rows_column(rows, "impact");
    columns.consequence = lc_rows_column(rows, "consequence");
    columns.extra = lc_rows_column(rows, "extra");
    size_t location = lc_rows_column(rows, "location");
    reader->has_predictions = MIN(MIN(columns.polyphen, columns.impact),
                                  MIN(columns.consequence, columns.extra)) != LC_NO_COLUMN;
    columns.allele = lc_rows_column(rows, "allele");
    columns.uploaded = lc_rows_column(rows, "uploadedvariation");
    columns.is_vep = reader->has_predictions && location != LC_NO_COLUMN;
    if (columns.is_vep)
        columns.link.variant.spelled = location;
    lc_report_text(reader->links.report, "format", columns.is_vep ? "VEP" : "variant-gene table");
    return columns;
}

/* Takes over `lines`. */
static bool read_table(Reader *reader, LcLines *lines, GError **error)
{
    const char *assembly = strstr(lc_lines_peek(lines), "## assembly version ");
    g_autofree char *statement = assembly ? g_strndup(assembly, strcspn(assembly, "\n")) : NULL;
    reader->links.table->build = statement ? lc_build_find(statement) : NULL;
    g_autoptr(LcRows) rows = lc_rows_new(lines, &FORMAT, reader->links.report, error);
    if (!rows)
        return false;
    reader->links.lines = rows->lines;
    Columns columns = find_columns(reader, rows);
    g_auto(LcFields) extra = {0};
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(LcLink));
    Record record = {name, waiting};
    while (lc_rows_next(rows))
        add_row(reader, &columns, rows, &extra, &record);
    add_waiting_links(reader, &record);
    lc_link_reader_check_positions(&reader->links);
    return lc_rows_finish(rows, error);
}

static bool check_calls(const Reader *reader, const char *name, GError **error)
{
    LcReport *report = reader->links.report;
    lc_report_text(report, "filter",
                   reader->has_predictions ? "damaging by PolyPhen, or of HIGH impact"
                                           : "none: every row is a link");
    bool lacks_polyphen = reader->has_predictions && reader->n_scored == 0;
    if (lacks_polyphen && reader->links.n_added == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s has no PolyPhen call and no variant of HIGH impact; run VEP with "
                       "`--polyphen b`, or give a plain table of variant and gene",
                       name);
    if (lacks_polyphen)
        lc_report_warn(report, "no_polyphen_calls",
                       "%s has no PolyPhen call, so only its variants of HIGH impact are coding "
                       "links; run VEP with `--polyphen b`",
                       name);
    else if (reader->links.n_added == 0)
        lc_report_warn(report, "no_coding_links", "%s has no damaging variant with a gene", name);
    return true;
}

LcLinkTable *lc_read_coding(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, error);
    if (!lines)
        return NULL;
    g_autoptr(LcLinkTable) table = lc_link_table_new(file->name);
    Reader reader = {{table, .report = report}, .has_predictions = true, .cutoffs = HUMVAR};
    bool ok = lc_is_vcf(lines) ? read_vcf(&reader, g_steal_pointer(&lines), error)
              : g_str_has_prefix(lc_lines_peek(lines), "#o_acc")
                  ? read_polyphen(&reader, lines, error)
                  : read_table(&reader, g_steal_pointer(&lines), error);
    ok = ok && check_calls(&reader, file->name, error) &&
         lc_link_table_finish(table, reader.links.n_added, report, error);
    return ok ? g_steal_pointer(&table) : NULL;
}
