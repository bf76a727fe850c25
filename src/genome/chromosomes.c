#include "locinet/chromosomes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NUMBER = 999,
    HIGHEST_USUAL_NUMBER = 99,
    MAX_MAIN_NAME = 4,
    HUMAN_AUTOSOMES = 22,
    FEWEST_AUTOSOMES = 18, /* of the species whose X is known by a number: the pig's */
    LAST_WORM_AUTOSOME = 5,
};

/* PLINK numbers these after the autosomes, in this order. */
static const char *const LETTERED[] = {"x", "y", "xy", "mt"};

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
            arabic_value(keys->pdata[i]) == HUMAN_AUTOSOMES + 1 ? "x" : keys->pdata[i];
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

/* The number that `numbered` gives the X of `lettered`, or 0 if that cannot be told. It is the one
 * after the last autosome, or 23 where PLINK was not told the species. */
static int number_of_x(const Naming *lettered, const Naming *numbered)
{
    int last = lettered->last;
    int n_lettered = G_N_ELEMENTS(LETTERED);
    if (find_key(numbered, "x") != LC_NONE ||
        numbered->last > MAX(last, HUMAN_AUTOSOMES) + n_lettered)
        return 0;
    bool is_whole = last >= FEWEST_AUTOSOMES && lettered->n_numbered == last;
    if (last >= HUMAN_AUTOSOMES)
        return is_whole || last == HUMAN_AUTOSOMES ? last + 1 : 0;
    bool goes_on = find_number(numbered, last + 1) != LC_NONE &&
                   find_number(numbered, HUMAN_AUTOSOMES) == LC_NONE;
    return is_whole && goes_on ? last + 1 : HUMAN_AUTOSOMES + 1;
}

static uint32_t find_partner(const char *key, const Naming *from, const Naming *to)
{
    uint32_t found = find_key(to, key);
    int x_in_from = number_of_x(to, from);
    int x_in_to = number_of_x(from, to);
    for (int i = 0; found == LC_NONE && i < (int)G_N_ELEMENTS(LETTERED); i++) {
        if (x_in_to && strcmp(key, LETTERED[i]) == 0)
            found = find_number(to, x_in_to + i);
        if (x_in_from && arabic_value(key) == x_in_from + i)
            found = find_key(to, key = LETTERED[i]);
    }
    /* The pseudoautosomal regions have the positions of X. */
    return found == LC_NONE && strcmp(key, "xy") == 0 ? find_key(to, "x") : found;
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

uint32_t *lc_chromosomes_match(const LcNames *from, const LcNames *to)
{
    g_auto(Naming) from_naming = naming_of(from);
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
