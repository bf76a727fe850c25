#include "engine/unit_store.h"

#include <string.h>

void lc_unit_store_free(LcUnitStore *unit_store)
{
    if (unit_store)
        unit_store->free(unit_store);
}

LcUnitChoice lc_choose_from_log(const LcUnitLog *log, LcPhaseKey key, const LcPhase *phase)
{
    LcUnitRange logged = lc_unit_log_units(log, key);
    if (!phase->sums || logged.end == 0)
        return (LcUnitChoice){{0, phase->n_units}, logged};
    return (LcUnitChoice){{logged.end - 1, phase->n_units}, {logged.end - 1, logged.end}};
}

bool lc_merge_from_log(LcUnitLog *log, LcPhaseKey key, const LcPhase *phase, size_t unit,
                       GError **error)
{
    g_autoptr(GBytes) output = lc_unit_log_read(log, key, unit, error);
    if (!output)
        return false;
    if (phase->sums)
        memcpy(phase->sums, g_bytes_get_data(output, NULL),
               MIN(phase->sums_bytes, g_bytes_get_size(output)));
    else
        phase->merge(phase->context, unit, output);
    return true;
}

bool lc_add_to_log(LcUnitLog *log, LcPhaseKey key, const LcPhase *phase, size_t unit,
                   GBytes *output, GError **error)
{
    g_autoptr(GBytes) sums = g_bytes_new_static(phase->sums, phase->sums_bytes);
    return lc_unit_log_append(log, key, unit, phase->sums ? sums : output, error);
}
