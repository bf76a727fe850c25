#include "locinet/chromosomes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NUMBER = 999,
    HIGHEST_USUAL_NUMBER = 99,
    MAX_MAIN_NAME = 4,
    LAST_WORM_AUTOSOME = 5,
    /* In mammals X has between these many bases, and no autosome after the 18th comes near. */
    SHORTEST_X = 100000000,
    LONGEST_X = 200000000,
};

/* PLINK numbers these after the autosomes, in this order. */
static const char *const LETTERED[] = {"x", "y", "xy", "mt"};
static const int N_LETTERED = G_N_ELEMENTS(LETTERED);

static const struct {
    const char *spelling, *key;
} SYNONYMS[] = {
    {"m", "mt"},
    {"mito", "mt"},
    {"mtdna", "mt"},
    {"mitochondrion_genome", "mt"},
    {"mitochondria", "mt"},
    {"pltd", "pt"},
    {"chloroplast", "pt"},
    {"par1", "xy"},
    {"par2", "xy"},
    {"nc_000023", "x"},
    {"nc_000024", "y"},
    {"nc_012920", "mt"},
    {"nc_000086", "x"},
    {"nc_000087", "y"},
    {"nc_005089", "mt"},
    {"nc_001224", "mt"},
};

/* RefSeq's accessions for the autosomes of people, mice and yeast run in the chromosomes' order. */
static const struct {
    int first, count;
} ACCESSIONS[] = {{1, 22}, {67, 19}, {1133, 16}};

/* What a data set calls its chromosomes. */
typedef struct {
    GPtrArray *keys;      /* for each name */
    GHashTable *by_key;   /* to the index of the first name with that key, plus one */
    int last, n_numbered; /* the highest number, and how many numbers there are */
    int long_x;           /* the number of a chromosome whose length shows it to be X, or 0 */
} Naming;

static int arabic_value(const char *text)
{
    guint64 value = 0;
    return g_ascii_string_to_unsigned(text, 10, 1, MAX_NUMBER, &value, NULL) ? (int)value : 0;
}

/* From i to xxxix; 0 for anything else. */
static int roman_value(const char *text)
{
    static const char *const UNITS[] = {"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"};
    size_t tens = MIN(strspn(text, "x"), 3);
    for (size_t units = 0; units < G_N_ELEMENTS(UNITS); units++)
        if (strcmp(text + tens, UNITS[units]) == 0)
            return (int)(10 * tens + units);
    return 0;
}

static int accession_value(const char *text)
{
    if (!g_str_has_prefix(text, "nc_"))
        return 0;
    gint64 accession = g_ascii_strtoll(text + strlen("nc_"), NULL, 10);
    for (size_t i = 0; i < G_N_ELEMENTS(ACCESSIONS); i++)
        if (accession >= ACCESSIONS[i].first &&
            accession < ACCESSIONS[i].first + ACCESSIONS[i].count)
            return (int)accession - ACCESSIONS[i].first + 1;
    return 0;
}

/* A name without what varies whatever the species: letter case, `chr`, zeros, synonyms. */
static char *plain_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    char *text = lower;
    const char *prefix = g_str_has_prefix(text, "chromosome") ? "chromosome" : "chr";
    if (g_str_has_prefix(text, prefix))
        text += strlen(prefix) + strspn(text + strlen(prefix), "_ ");
    if (g_str_has_prefix(text, "nc_"))
        text[strcspn(text, ".")] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(SYNONYMS); i++)
        if (strcmp(text, SYNONYMS[i].spelling) == 0)
            return g_strdup(SYNONYMS[i].key);
    int number = MAX(arabic_value(text), accession_value(text));
    return number ? g_strdup_printf("%d", number) : g_strdup(text);
}

static uint32_t find_key(const Naming *naming, const char *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(naming->by_key, key)) - 1;
}

static uint32_t find_number(const Naming *naming, int number)
{
    char key[sizeof "-2147483648"];
    g_snprintf(key, sizeof key, "%d", number);
    return find_key(naming, key);
}

/* Turns Roman numerals into numbers. X is one only beside numerals past V, since the worm's
 * chromosomes are I to V and X. Among numerals, a 23 is an X that PLINK took for a human one. */
static void translate_numerals(GPtrArray *keys)
{
    int highest = 0;
    for (guint i = 0; i < keys->len; i++)
        if (strcmp(keys->pdata[i], "x") != 0)
            highest = MAX(highest, roman_value(keys->pdata[i]));
    for (guint i = 0; highest > 0 && i < keys->len; i++) {
        const char *key =
            arabic_value(keys->pdata[i]) == LC_HUMAN_AUTOSOMES + 1 ? "x" : keys->pdata[i];
        int number = strcmp(key, "x") == 0 && highest <= LAST_WORM_AUTOSOME ? 0 : roman_value(key);
        char *translated = number ? g_strdup_printf("%d", number) : g_strdup(key);
        g_free(keys->pdata[i]);
        keys->pdata[i] = translated;
    }
}

static Naming naming_of(const LcNames *names)
{
    Naming naming = {
        .keys = g_ptr_array_new_with_free_func(g_free),
        .by_key = g_hash_table_new(g_str_hash, g_str_equal),
    };
    for (uint32_t i = 0; i < lc_names_count(names); i++)
        g_ptr_array_add(naming.keys, plain_name(lc_names_get(names, i)));
    translate_numerals(naming.keys);
    for (guint i = 0; i < naming.keys->len; i++) {
        char *key = naming.keys->pdata[i];
        if (find_key(&naming, key) != LC_NONE)
            continue;
        g_hash_table_insert(naming.by_key, key, GUINT_TO_POINTER(i + 1));
        naming.last = MAX(naming.last, arabic_value(key));
        naming.n_numbered += arabic_value(key) > 0;
    }
    return naming;
}

static void naming_clear(Naming *naming)
{
    g_hash_table_unref(naming->by_key);
    g_ptr_array_unref(naming->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Naming, naming_clear)

static bool has_key(const Naming *naming, const char *key)
{
    return find_key(naming, key) != LC_NONE;
}

static bool has_number(const Naming *naming, int number)
{
    return find_number(naming, number) != LC_NONE;
}

/* Whether the numbers after the last autosome of `lettered`, which has fewer than people have, are
 * X and Y. They could also be human autosomes on which a list of genes happens to have none. */
static bool goes_on_with_x(const Naming *lettered, const Naming *numbered)
{
    bool goes_on = false;
    for (int number = lettered->last + 1; number <= LC_HUMAN_AUTOSOMES; number++)
        goes_on |= has_number(numbered, number);
    bool may_be_human =
        has_number(numbered, LC_HUMAN_AUTOSOMES) &&
        (numbered->last == LC_HUMAN_AUTOSOMES || has_number(numbered, LC_HUMAN_AUTOSOMES + 1));
    bool is_genome = has_key(lettered, "y") || has_key(lettered, "mt");
    return goes_on && numbered->last <= lettered->last + N_LETTERED && (is_genome || !may_be_human);
}

/* The number that `numbered` gives the X of `lettered`, or 0 if that cannot be told. It is the one
 * after the last autosome, or 23 where PLINK was not told the species. */
static int number_of_x(const Naming *lettered, const Naming *numbered)
{
    int last = lettered->last;
    if (has_key(numbered, "x"))
        return 0;
    if (numbered->long_x > last)
        return numbered->long_x;
    if (numbered->last > MAX(last, LC_HUMAN_AUTOSOMES) + N_LETTERED)
        return 0;
    bool has_most = lettered->n_numbered >= LC_FEWEST_AUTOSOMES;
    if (has_most && lettered->n_numbered == last &&
        (last > LC_HUMAN_AUTOSOMES || goes_on_with_x(lettered, numbered)))
        return last + 1;
    /* A few genes do not tell people from sheep, whose autosomes run on to 26. */
    bool runs_on =
        has_number(numbered, LC_HUMAN_AUTOSOMES) && has_number(numbered, LC_HUMAN_AUTOSOMES + 2);
    bool is_human = last == LC_HUMAN_AUTOSOMES && has_most;
    return is_human || (last <= LC_HUMAN_AUTOSOMES && !runs_on) ? LC_HUMAN_AUTOSOMES + 1 : 0;
}

/* Finds a name of LETTERED, or its number where X has the number `x`. */
static uint32_t find_lettered(const Naming *naming, const char *key, int x)
{
    uint32_t found = find_key(naming, key);
    for (int i = 0; x && found == LC_NONE && i < N_LETTERED; i++)
        if (strcmp(key, LETTERED[i]) == 0)
            found = find_number(naming, x + i);
    return found;
}

static uint32_t find_partner(const char *key, const Naming *from, const Naming *to)
{
    if (has_key(to, key))
        return find_key(to, key);
    int x_in_from = number_of_x(to, from), x_in_to = number_of_x(from, to);
    /* Both may have numbers, and only one of them a number for the pseudoautosomal regions. */
    if (from->long_x && to->last >= from->long_x && !has_key(to, "x"))
        x_in_from = x_in_to = from->long_x;
    int offset = arabic_value(key) - x_in_from;
    if (x_in_from && offset >= 0 && offset < N_LETTERED)
        key = LETTERED[offset];
    uint32_t found = find_lettered(to, key, x_in_to);
    /* The pseudoautosomal regions have the positions of X. */
    return found == LC_NONE && strcmp(key, "xy") == 0 ? find_lettered(to, "x", x_in_to) : found;
}

static int find_long_x(const Naming *naming, const int64_t *ends)
{
    for (int number = LC_FEWEST_AUTOSOMES + 1; ends && number <= naming->last; number++) {
        uint32_t found = find_number(naming, number), before = find_number(naming, number - 1);
        if (found == LC_NONE || ends[found] < SHORTEST_X)
            continue;
        bool stands_out = before != LC_NONE && ends[before] < ends[found] / 3 * 2;
        return stands_out && ends[found] < LONGEST_X ? number : 0;
    }
    return 0;
}

static bool is_spelling_of(const char *name, const char *plain)
{
    g_autofree char *key = plain_name(name);
    return strcmp(key, plain) == 0;
}

static uint32_t find_letter_x(const LcNames *names)
{
    for (uint32_t i = 0; i < lc_names_count(names); i++)
        if (is_spelling_of(lc_names_get(names, i), "x"))
            return i;
    return LC_NONE;
}

/* `ends` has the greatest position on each of `from`, or is NULL. */
static uint32_t *match(const LcNames *from, const int64_t *ends, const LcNames *to)
{
    g_auto(Naming) from_naming = naming_of(from);
    from_naming.long_x = find_long_x(&from_naming, ends);
    g_auto(Naming) to_naming = naming_of(to);
    uint32_t *partners = g_new0(uint32_t, lc_names_count(from) + 1);
    for (uint32_t i = 0; i < lc_names_count(from); i++)
        partners[i] = find_partner(from_naming.keys->pdata[i], &from_naming, &to_naming);
    /* A file of yeast's X alone has no other numeral to show that X is one. */
    uint32_t x = find_letter_x(from);
    if (x != LC_NONE && partners[x] == LC_NONE)
        partners[x] = find_letter_x(to);
    return partners;
}

uint32_t *lc_chromosomes_match(const LcNames *from, const LcNames *to)
{
    return match(from, NULL, to);
}

uint32_t *lc_genotyped_chromosomes_match(const LcGenotypes *from, const LcNames *to)
{
    uint32_t count = lc_names_count(from->chromosomes);
    g_autofree int64_t *ends = g_new0(int64_t, count + 1);
    for (const LcVariant *at = from->variants; at < from->variants + from->n_variants; at++)
        if (at->chromosome != LC_NONE)
            ends[at->chromosome] = MAX(ends[at->chromosome], at->position);
    uint32_t *partners = match(from->chromosomes, ends, to);
    for (uint32_t i = 0; i < count; i++)
        partners[i] = ends[i] > 0 ? partners[i] : LC_NONE;
    return partners;
}

bool lc_chromosome_is_main(const char *name)
{
    g_autofree char *key = plain_name(name);
    return strlen(key) <= MAX_MAIN_NAME;
}

bool lc_chromosome_is_preferred(const char *name, const char *other)
{
    if (!lc_chromosome_is_main(other))
        return lc_chromosome_is_main(name);
    return is_spelling_of(name, "x") && is_spelling_of(other, "y");
}

static uint32_t *usual_ranks(const LcNames *names)
{
    g_autoptr(LcNames) usual = lc_names_new();
    for (int number = 1; number <= HIGHEST_USUAL_NUMBER; number++) {
        g_autofree char *name = g_strdup_printf("%d", number);
        lc_names_add(usual, name);
    }
    lc_names_add(usual, "X");
    lc_names_add(usual, "Y");
    lc_names_add(usual, "MT");
    return lc_chromosomes_match(names, usual);
}

typedef struct {
    const LcNames *names;
    const uint32_t *ranks;
} Ranking;

static int compare_ranked(const void *left, const void *right, void *data)
{
    const Ranking *ranking = data;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (ranking->ranks[a] != ranking->ranks[b])
        return ranking->ranks[a] < ranking->ranks[b] ? -1 : 1;
    return strverscmp(lc_names_get(ranking->names, a), lc_names_get(ranking->names, b));
}

uint32_t *lc_chromosomes_in_order(const LcNames *names)
{
    uint32_t count = lc_names_count(names);
    g_autofree uint32_t *ranks = usual_ranks(names);
    uint32_t *sorted = g_new(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = i;
    qsort_r(sorted, count, sizeof *sorted, compare_ranked, &(Ranking){names, ranks});
    return sorted;
}
