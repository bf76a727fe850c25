/* Each row becomes a record of unsigned codes that compare as its keys do, with its rowid last.
 * Only the wanted stretch of the records is then put in order. */
#include "server/store/row_order.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"
#include "locinet/names.h"

#include <stdlib.h>
#include <string.h>

#define MISSING UINT64_MAX
#define SIGN_BIT (UINT64_C(1) << 63)

typedef struct {
    const LcSortKey *keys;
    size_t n_keys;
    GPtrArray
        *texts; /* an LcNames for each key; until they are ranked, a text's code is its index */
    uint64_t *codes;
    size_t count;
} Records;

static uint64_t *record_at(const Records *records, size_t index)
{
    return records->codes + index * (records->n_keys + 1);
}

static uint64_t code_of_number(double number)
{
    uint64_t bits = 0;
    if (number != 0)
        memcpy(&bits, &number, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static uint64_t code_of(sqlite3_value *value, LcCellType type, LcNames *texts)
{
    if (sqlite3_value_type(value) == SQLITE_NULL)
        return MISSING;
    if (type == LC_CELL_TEXT)
        return lc_names_add(texts, (const char *)sqlite3_value_text(value));
    if (type == LC_CELL_NUMBER)
        return code_of_number(sqlite3_value_double(value));
    /* The smallest integer is never stored, since it stands for a missing one. */
    return ((uint64_t)sqlite3_value_int64(value) ^ SIGN_BIT) - 1;
}

static bool read_records(sqlite3_stmt *select, Records *records, GError **error)
{
    size_t size = (records->n_keys + 1) * sizeof *records->codes;
    int status = sqlite3_step(select);
    for (; status == SQLITE_ROW; status = sqlite3_step(select)) {
        if (!lc_make_room(&records->codes, records->count, size, error))
            return false;
        uint64_t *record = record_at(records, records->count++);
        for (size_t k = 0; k < records->n_keys; k++)
            record[k] = code_of(sqlite3_column_value(select, (int)k + 1),
                                records->keys[k].column->type, records->texts->pdata[k]);
        record[records->n_keys] = (uint64_t)sqlite3_column_int64(select, 0);
    }
    return status == SQLITE_DONE || lc_sql_fail(sqlite3_db_handle(select), error);
}

static int compare_texts(const void *left, const void *right, void *texts)
{
    return strcmp(lc_names_get(texts, *(const uint32_t *)left),
                  lc_names_get(texts, *(const uint32_t *)right));
}

static uint32_t *texts_in_order(LcNames *texts)
{
    uint32_t count = lc_names_count(texts);
    uint32_t *sorted = g_new(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = i;
    qsort_r(sorted, count, sizeof *sorted, compare_texts, texts);
    return sorted;
}

static uint32_t *rank_texts(LcNames *texts, const LcColumn *column)
{
    uint32_t count = lc_names_count(texts);
    g_autofree uint32_t *sorted =
        g_str_equal(column->name, "chrom") ? lc_chromosomes_in_order(texts) : texts_in_order(texts);
    uint32_t *ranks = g_new(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        ranks[sorted[i]] = i;
    return ranks;
}

static void finish_codes(Records *records, size_t k)
{
    const LcSortKey *key = &records->keys[k];
    g_autofree uint32_t *ranks = rank_texts(records->texts->pdata[k], key->column);
    for (size_t r = 0; r < records->count; r++) {
        uint64_t *code = record_at(records, r) + k;
        if (*code == MISSING)
            continue;
        if (key->column->type == LC_CELL_TEXT)
            *code = ranks[*code];
        if (key->is_descending)
            *code = MISSING - 1 - *code;
    }
}

static bool is_before(const Records *records, size_t left, size_t right)
{
    const uint64_t *a = record_at(records, left), *b = record_at(records, right);
    size_t k = 0;
    while (k < records->n_keys && a[k] == b[k])
        k++;
    return a[k] < b[k];
}

static void swap(const Records *records, size_t left, size_t right)
{
    uint64_t *a = record_at(records, left), *b = record_at(records, right);
    for (size_t k = 0; k <= records->n_keys; k++) {
        uint64_t kept = a[k];
        a[k] = b[k];
        b[k] = kept;
    }
}

typedef struct {
    size_t first, end;
} Range;

/* Partitions the range around a random pivot, and returns the pivot's final index. */
static size_t partition(const Records *records, Range range, GRand *random)
{
    size_t last = range.end - 1, place = range.first;
    swap(records, range.first + g_rand_int(random) % (range.end - range.first), last);
    for (size_t r = range.first; r < last; r++)
        if (is_before(records, r, last))
            swap(records, r, place++);
    swap(records, place, last);
    return place;
}

/* Quicksort that leaves out the parts beside `wanted`. It recurses into the smaller side. */
static void sort_within(const Records *records, Range range, Range wanted, GRand *random)
{
    while (range.end - range.first > 1 && range.first < wanted.end && range.end > wanted.first) {
        size_t place = partition(records, range, random);
        Range before = {range.first, place}, after = {place + 1, range.end};
        bool is_before_smaller = place - range.first < range.end - place;
        sort_within(records, is_before_smaller ? before : after, wanted, random);
        range = is_before_smaller ? after : before;
    }
}

static bool take_stretch(Records *records, size_t offset, size_t limit, LcRowOrder *order,
                         GError **error)
{
    size_t first = MIN(offset, records->count), count = MIN(limit, records->count - first);
    if (records->n_keys > 0) {
        g_autoptr(GRand) random = g_rand_new();
        for (size_t k = 0; k < records->n_keys; k++)
            finish_codes(records, k);
        sort_within(records, (Range){0, records->count}, (Range){first, first + count}, random);
    }
    *order = (LcRowOrder){records->count, count, LC_NEW(int64_t, count, error)};
    for (size_t i = 0; order->rowids && i < count; i++)
        order->rowids[i] = (int64_t)record_at(records, first + i)[records->n_keys];
    return order->rowids != NULL;
}

bool lc_order_rows(sqlite3_stmt *select, const LcSortKey *keys, size_t n_keys, size_t offset,
                   size_t limit, LcRowOrder *order, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)lc_names_free);
    for (size_t k = 0; k < n_keys; k++)
        g_ptr_array_add(texts, lc_names_new());
    Records records = {keys, n_keys, texts};
    bool is_done = read_records(select, &records, error) &&
                   take_stretch(&records, offset, limit, order, error);
    g_free(records.codes);
    return is_done;
}
