/* A chain file is a list of alignments between two genome builds. Each has a line
 *
 *     chain SCORE OLD_NAME OLD_SIZE + OLD_START OLD_END NEW_NAME NEW_SIZE STRAND NEW_START NEW_END
 *
 * and then for each block its length and the gaps after it in the old and the new build. Starts
 * count from 0, and on the strand `-` from the chromosome's end. */
#include "formats/fields.h"
#include "formats/lines.h"
#include "locinet/chromosomes.h"
#include "locinet/variants.h"
#include "references/steps.h"

enum {
    OLD_NAME = 2,
    OLD_START = 5,
    NEW_NAME = 7,
    NEW_SIZE,
    STRAND,
    NEW_START,
    CHAIN_FIELDS = 12,

    BIM_POSITION = 3,
    BIM_FIELDS = 6,
};

/* The old site `first + i`, for i below `length`, has the new position `target + i * step`. */
typedef struct {
    LcSite first;
    LcSite covered_to; /* the end of the blocks that start before this one */
    int64_t length, target, step;
} Block;

typedef struct {
    LcNames *chromosomes;
    GArray *blocks;
} Chains;

static void chains_clear(Chains *chains)
{
    lc_names_free(chains->chromosomes);
    g_array_unref(chains->blocks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chains, chains_clear)

static bool next_fields(LcLines *lines, LcFields *fields)
{
    for (char *line; (line = lc_lines_next(lines));) {
        lc_fields_split(fields, line, lines->length, ' ');
        if (fields->count > 0 && *fields->at[0] != '#')
            return true;
    }
    return false;
}

static int64_t bases(LcLines *lines, const char *text)
{
    int64_t value = 0;
    if (!g_ascii_string_to_signed(text, 10, 0, UINT32_MAX, &value, NULL))
        lc_lines_fail(lines, "expected a number of bases, but found '%.40s'", text);
    return value;
}

static const char *plain_name(const char *chromosome)
{
    return g_str_has_prefix(chromosome, "chr") ? chromosome + strlen("chr") : chromosome;
}

static void read_chain(Chains *chains, LcLines *lines, LcFields *fields)
{
    char **at = fields->at;
    if (fields->count < CHAIN_FIELDS || !g_str_equal(at[0], "chain")) {
        lc_lines_fail(lines, "expected the first line of a chain, as liftOver reads it");
        return;
    }
    bool is_kept = g_str_equal(plain_name(at[OLD_NAME]), plain_name(at[NEW_NAME]));
    uint32_t chromosome = lc_lines_add_name(lines, chains->chromosomes, at[OLD_NAME]);
    int64_t start = bases(lines, at[NEW_START]), step = *at[STRAND] == '-' ? -1 : 1;
    Block block = {lc_site(chromosome, bases(lines, at[OLD_START]) + 1), .step = step,
                   .target = step > 0 ? start + 1 : bases(lines, at[NEW_SIZE]) - start};
    while (next_fields(lines, fields) && (fields->count == 1 || fields->count == 3)) {
        block.length = bases(lines, fields->at[0]);
        if (is_kept)
            g_array_append_val(chains->blocks, block);
        if (fields->count == 1)
            return;
        block.first += (uint64_t)(block.length + bases(lines, fields->at[1]));
        block.target += step * (block.length + bases(lines, fields->at[2]));
    }
    lc_lines_fail(lines, "the chain ends before its last block");
}

static int compare_blocks(const void *left, const void *right)
{
    const Block *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static bool read_chains(Chains *chains, const LcFile *file, GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, error);
    g_auto(LcFields) fields = {0};
    while (lines && next_fields(lines, &fields))
        read_chain(chains, lines, &fields);
    g_array_sort(chains->blocks, compare_blocks);
    Block *blocks = (Block *)(void *)chains->blocks->data;
    for (guint i = 1; i < chains->blocks->len; i++)
        blocks[i].covered_to =
            MAX(blocks[i - 1].covered_to, blocks[i - 1].first + (uint64_t)blocks[i - 1].length);
    return lines && lc_lines_finish(lines, error);
}

/* 0 where the site is in no block, or in several. */
static int64_t lift(const Chains *chains, LcSite site)
{
    const Block *blocks = (const Block *)(void *)chains->blocks->data;
    guint low = 0;
    for (guint high = chains->blocks->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (blocks[middle].first <= site)
            low = middle + 1;
        else
            high = middle;
    }
    int64_t target = 0;
    for (bool may_be_earlier = true; may_be_earlier && low > 0;) {
        const Block *block = &blocks[--low];
        int64_t offset = (int64_t)(site - block->first);
        if (offset < block->length && target != 0)
            return 0;
        target = offset < block->length ? block->target + block->step * offset : target;
        may_be_earlier = site < block->covered_to;
    }
    return target;
}

static bool next_variant(LcLines *lines, LcFields *fields)
{
    return next_fields(lines, fields) &&
           (fields->count == BIM_FIELDS || lc_lines_fail(lines, "expected a .bim's six columns"));
}

/* Which chromosome a number means depends on all the others, so this takes a pass of its own. */
static bool list_chromosomes(const LcFile *bim, LcNames *names, GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(bim, error);
    g_auto(LcFields) fields = {0};
    while (lines && next_variant(lines, &fields))
        lc_lines_add_name(lines, names, fields.at[0]);
    return lines && lc_lines_finish(lines, error);
}

bool lc_lift_bim(const LcFile *bim, const LcFile *chain, FILE *out, GError **error)
{
    g_auto(Chains) chains = {lc_names_new(), g_array_new(false, false, sizeof(Block))};
    g_autoptr(LcNames) names = lc_names_new();
    if (!read_chains(&chains, chain, error) || !list_chromosomes(bim, names, error))
        return false;
    g_autofree uint32_t *partners = lc_chromosomes_match(names, chains.chromosomes);
    g_autoptr(LcLines) lines = lc_lines_open(bim, error);
    g_auto(LcFields) fields = {0};
    size_t n_rows = 0, n_lifted = 0;
    for (; lines && next_variant(lines, &fields); n_rows++) {
        char **at = fields.at;
        uint32_t chromosome = partners[lc_names_find(names, at[0])];
        int64_t old = *at[BIM_POSITION] == '-' ? 0 : bases(lines, at[BIM_POSITION]);
        int64_t position = chromosome == LC_NONE ? 0 : lift(&chains, lc_site(chromosome, old));
        n_lifted += position > 0;
        fprintf(out, "%s\t%s\t%s\t%jd\t%s\t%s\n", position > 0 ? at[0] : "0", at[1], at[2],
                (intmax_t)MAX(position, 0), at[4], at[5]);
    }
    return lines && lc_lines_finish(lines, error) &&
           (2 * n_lifted > n_rows ||
            lc_fail(error, LC_ERROR_INPUT, "%s places only %zu of the %zu variants of %s",
                    chain->name, n_lifted, n_rows, bim->name));
}
