/* A reference: the public files of one species and genome build, which fill the inputs that a job
 * is not given. It is a JSON object, `{name, species, build, inputs}`, where `inputs` has for each
 * input's name its `files`, and perhaps their `version`, `licence` and `citation`. */
#pragma once

#include "request/job_type.h"

/* The kind of an input that a reference may have. Fails with LC_ERROR_USAGE for any other name. */
bool lc_reference_input_kind(const char *input, LcKind *kind, GError **error) LC_MUST_CHECK;

/* Fails with LC_ERROR_USAGE unless `reference` has that form, perhaps with an `ancestry`. An input
 * may also have the `other_fields`, which end with NULL, and which the caller checks. */
bool lc_reference_check(json_t *reference, const char *const *other_fields,
                        GError **error) LC_MUST_CHECK;

/* The one of the array `references` that `name` means, in any letter case and with or without its
 * ancestry. Else NULL, with all names listed in `names`: the nearest would be no safe guess, since
 * it may be of another build or ancestry. */
json_t *lc_reference_among(const json_t *references, const char *name, GString *names);

/* The same among those of a server. Fails with LC_ERROR_USAGE. */
json_t *lc_reference_among_published(const json_t *references, const char *name, GError **error);

/* A copy for others to read: without any other fields, and with the names of files for their paths.
 */
json_t *lc_reference_credits(const json_t *reference);

/* Those credits, for only the inputs that it fills in a job of `type`. `given` has a member for
 * each input that the request gives itself, and a null for one that it wants left empty. */
json_t *lc_reference_for_job(const json_t *reference, const LcJobType *type, const json_t *given);
