#include "locinet/spelling.h"

#include <string.h>

enum {
    LONGEST_NAME = 64,
    MIN_ABBREVIATION = 4,
};

static bool same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* The insertions, deletions, replacements and swaps of neighbors that turn `a` into `b`. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t n_a = strnlen(a, LONGEST_NAME);
    size_t n_b = strnlen(b, LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= n_a; i++)
        cost[i][0] = i;
    for (size_t j = 0; j <= n_b; j++)
        cost[0][j] = j;
    for (size_t i = 1; i <= n_a; i++) {
        for (size_t j = 1; j <= n_b; j++) {
            size_t best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = MIN(best, 1 + MIN(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[n_a][n_b];
}

static const char *nearest(const char *name, const GPtrArray *known)
{
    size_t n_letters = strlen(name + strspn(name, "-"));
    size_t best_distance = 1 + MAX(1, n_letters / 3);
    const char *best = NULL;
    for (guint i = 0; i < known->len; i++) {
        const char *candidate = known->pdata[i];
        bool abbreviates = n_letters >= MIN_ABBREVIATION && g_str_has_prefix(candidate, name);
        size_t distance = abbreviates ? 1 : edit_distance(name, candidate);
        if (distance < best_distance) {
            best_distance = distance;
            best = candidate;
        }
    }
    return best;
}

bool lc_fail_unknown(GError **error, const char *what, const char *name, const GPtrArray *known)
{
    const char *guess = strlen(name) <= LONGEST_NAME ? nearest(name, known) : NULL;
    g_autoptr(GString) advice = g_string_new(NULL);
    if (guess)
        g_string_printf(advice, "; did you mean '%s'?", guess);
    for (guint i = 0; !guess && i < known->len; i++) {
        g_string_append(advice, i == 0 ? "; expected one of " : ", ");
        g_string_append(advice, known->pdata[i]);
    }
    return lc_fail(error, LC_ERROR_USAGE, "unknown %s '%.*s'%s", what, LONGEST_NAME, name,
                   advice->str);
}
