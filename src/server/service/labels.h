/* The names that users give their jobs and datasets: one line of text, in any script. */
#pragma once

#include "base/json.h"
#include "locinet/error.h"

/* The form in which such a name is stored and sought: composed (NFC), and without spaces at its
 * ends. `text` is UTF-8. */
char *lc_label_normalize(const char *text);

/* Gives the member `name` of `fields` that form, if it is a text. Fails with LC_ERROR_USAGE if it
 * is blank or too long, or has a character that could break a line or reorder its surroundings. */
bool lc_label_settle(json_t *fields, GError **error) LC_MUST_CHECK;

/* The same for a dataset's, which also cannot have the slash of OWNER/NAME. */
bool lc_dataset_label_settle(json_t *fields, GError **error) LC_MUST_CHECK;
