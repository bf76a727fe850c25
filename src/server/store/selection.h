/* Some rows of a stored table, in some order. */
#pragma once

#include "server/store/result.h"

typedef struct LcSelection LcSelection;

/* `filter` may hold `limit`, `offset`, `sort`, `trait`, `kind`, `max_p`, `max_q`, `significant`,
 * `search` and `distinct`, as http/routes.c describes them. Fails with LC_ERROR_USAGE where the
 * table lacks a column that the filter needs. `result` must outlive the selection. */
LcSelection *lc_selection_new(const LcResult *result, const LcStoredTable *table,
                              const json_t *filter, GError **error);
void lc_selection_free(LcSelection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSelection, lc_selection_free)

/* Sets `row` to the next row's cells, which last until the next call, or to NULL at the end. */
bool lc_selection_next(LcSelection *selection, const LcCell **row, GError **error) LC_MUST_CHECK;

/* `{total, rows}`, where `total` counts the matching rows without `limit` and `offset`. */
json_t *lc_selection_page(LcSelection *selection, GError **error);
