/* The one table that describes a job type's parameters. Validation, defaults, flags and help all
 * come from it. */
#pragma once

#include "base/json.h"
#include "locinet/error.h"

typedef enum {
    LC_PARAMETER_INTEGER,
    LC_PARAMETER_NUMBER,
    LC_PARAMETER_FLAG,
    LC_PARAMETER_CHOICE,
    LC_PARAMETER_TEXT,
    LC_PARAMETER_LIST, /* of texts */
} LcParameterType;

/* A table ends with an entry that has no name. */
typedef struct {
    const char *name;
    LcParameterType type;
    /* The default, spelled as on the command line. Without one the value is null, and `help` says
     * what that means. */
    const char *fallback;
    double min, max;            /* of an integer or number, inclusive; `max` may be INFINITY */
    const char *const *choices; /* ends with NULL */
    const char *help;           /* one line */
    const char *placeholder;    /* optional: what stands for the value in --help, such as "FILE" */
    bool takes_integer; /* a text, such as "10kb", for which JSON may also give a whole number */
} LcParameter;

#define LC_CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

/* An entry that names a column of summary statistics. */
/* clang-format off */
#define LC_COLUMN_PARAMETER(role, what) \
    {role "_column", LC_PARAMETER_TEXT, .placeholder = "NAME", \
     .help = "The column of " what ", where it cannot be told"}
/* clang-format on */

/* The entry of `table` for `name`. Else fails with LC_ERROR_USAGE, and calls it an unknown `what`.
 */
const LcParameter *lc_parameter_find(const char *what, const char *name, const LcParameter *table,
                                     GError **error);

/* Checks the object `given` (or NULL), and returns a new one with every parameter of `table`, in
 * order, and defaults filled in. Fails with LC_ERROR_USAGE, naming the parameter. */
json_t *lc_parameters_resolve(const LcParameter *table, const json_t *given, GError **error);

/* The values of resolved parameters, beside what json.h reads. For null, a number is NAN and a list
 * NULL; a list is freed with g_strfreev(). */
double lc_parameter_number(const json_t *parameters, const char *name);
char **lc_parameter_list(const json_t *parameters, const char *name);

/* The place of a resolved choice among its `choices` in `table`; for null, their number. A table
 * that writes them as `[VALUE] = "name"` thus gets the value of its enum. */
unsigned lc_parameter_choice(const LcParameter *table, const json_t *parameters, const char *name);

/* Whether a resolved parameter has the default of `table`, be it given or not. */
bool lc_parameter_is_default(const LcParameter *table, const json_t *parameters, const char *name);

/* Gives a parameter that is null the default that the inputs call for. Takes over `value`. */
void lc_parameter_settle(json_t *parameters, const char *name, json_t *value);

/* The value that `text` spells on a command line. */
json_t *lc_parameter_parse(const LcParameter *parameter, const char *text, GError **error);

/* What the parameter takes, such as "a number from 0 to 1". Free it with g_free(). */
char *lc_parameter_describe(const LcParameter *parameter);

/* How a command line spells a parameter or an input: "--min-maf". Free it with g_free(). */
char *lc_flag_spelling(const char *name);
