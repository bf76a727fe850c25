/* The header of a .pgen, which gives each record's type and length. */
#include "formats/pgen.h"

enum {
    MODE_AT = 2,
    N_VARIANTS_AT = 3,
    N_SAMPLES_AT = 7,
    LAYOUT_AT = 11,
    START_SIZE = 12,
    BLOCK_VARIANTS = 1 << 16,
};

enum {
    FIXED_CALLS = 0x02,
    FIXED_DOSAGES = 0x03,
    FIXED_PHASED_DOSAGES = 0x04,
    VARIABLE_WIDTH = 0x10,
    WITH_EXTENSIONS = 0x11,
    SEPARATE_INDEX = 0x20,
};

/* What the header holds for each variant. */
typedef struct {
    size_t type_bits, length_bytes, allele_count_bytes;
    bool has_ref_flags;
} Layout;

static bool refuse(const LcRecords *records, const char *what, GError **error)
{
    return lc_fail(error, LC_ERROR_INPUT,
                   "%s has %s, which is not read; rewrite it with `plink2 --pfile PREFIX "
                   "--make-pgen --out NEW`",
                   records->name, what);
}

static size_t size_of_flags(Layout layout, size_t n_variants)
{
    return layout.has_ref_flags ? (n_variants + 7) / 8 : 0;
}

static bool list_fixed_records(LcRecords *records, unsigned mode, Layout layout, size_t n_variants,
                               GError **error)
{
    static const uint8_t TYPES[] = {0, LC_PGEN_ALL_DOSAGES,
                                    LC_PGEN_ALL_DOSAGES | LC_PGEN_PHASED_DOSAGES};
    size_t n_dosage_tracks = mode - FIXED_CALLS;
    uint64_t size = lc_packed_size(records->n_samples) +
                    n_dosage_tracks * records->n_samples * sizeof(LcDosage);
    uint64_t start = START_SIZE + size_of_flags(layout, n_variants);
    for (size_t i = 0; i < n_variants; i++)
        if (!lc_records_add(records, TYPES[n_dosage_tracks], start + i * size, size, error))
            return false;
    return true;
}

static size_t size_of_types(Layout layout, size_t n_variants)
{
    return (n_variants * layout.type_bits + 7) / 8;
}

static bool list_block(LcRecords *records, const uint8_t *types, Layout layout, size_t count,
                       uint64_t offset, GError **error)
{
    const uint8_t *lengths = types + size_of_types(layout, count);
    uint64_t mask = (UINT64_C(1) << 8 * layout.length_bytes) - 1;
    for (size_t i = 0; i < count; i++) {
        uint8_t type =
            (uint8_t)(layout.type_bits == 8 ? types[i] : types[i / 2] >> 4 * (i % 2) & 0xf);
        uint64_t size = lc_load_number(lengths + i * layout.length_bytes, 4) & mask;
        if (!lc_records_add(records, type, offset, size, error))
            return false;
        offset += size;
    }
    return true;
}

static bool list_variable_records(LcRecords *records, Layout layout, size_t n_variants,
                                  GError **error)
{
    g_auto(LcFileWindow) window = {records};
    size_t n_blocks = (n_variants + BLOCK_VARIANTS - 1) / BLOCK_VARIANTS;
    uint64_t at = START_SIZE + 8 * n_blocks;
    for (size_t block = 0; block < n_blocks; block++) {
        size_t count = MIN(BLOCK_VARIANTS, n_variants - block * BLOCK_VARIANTS);
        size_t size = size_of_types(layout, count) + size_of_flags(layout, count) +
                      count * (layout.length_bytes + layout.allele_count_bytes);
        const uint8_t *bytes = lc_file_window_at(&window, START_SIZE + 8 * block, 8, 0, error);
        uint64_t offset = bytes ? lc_load_number(bytes, 8) : 0;
        if (!bytes || !(bytes = lc_file_window_at(&window, at, size, 0, error)))
            return false;
        at += size;
        if (block > 0 ? offset != records->offsets[records->count] : offset < at)
            return lc_records_fail(records, records->count, error);
        if (!list_block(records, bytes, layout, count, offset, error))
            return false;
    }
    return true;
}

static bool list_records(LcRecords *records, size_t n_variants, GError **error)
{
    uint8_t start[START_SIZE];
    if (!lc_records_read(records, 0, start, sizeof start, error))
        return false;
    unsigned mode = start[MODE_AT], bits = start[LAYOUT_AT];
    if ((mode & ~1U) == SEPARATE_INDEX)
        return refuse(records, "its index in a separate .pgi file", error);
    if (mode == WITH_EXTENSIONS)
        return refuse(records, "extensions to its header", error);
    if (mode != VARIABLE_WIDTH && (mode < FIXED_CALLS || mode > FIXED_PHASED_DOSAGES))
        return refuse(records, "an unknown storage mode", error);
    if (bits & 8)
        return refuse(records, "the compact header of single samples", error);
    uint64_t n_its_samples = lc_load_number(start + N_SAMPLES_AT, 4);
    uint64_t n_its_variants = lc_load_number(start + N_VARIANTS_AT, 4);
    if (n_its_samples != records->n_samples || n_its_variants != n_variants)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s has %ju samples and %ju variants, but its .psam has %zu and its .pvar "
                       "%zu: the three files are not of one set",
                       records->name, (uintmax_t)n_its_samples, (uintmax_t)n_its_variants,
                       records->n_samples, n_variants);
    Layout layout = {bits & 4 ? 8 : 4, 1 + (bits & 3), bits >> 4 & 3, bits >> 6 == 3};
    if (mode == VARIABLE_WIDTH ? !list_variable_records(records, layout, n_variants, error)
                               : !list_fixed_records(records, mode, layout, n_variants, error))
        return false;
    return n_variants == 0 || records->offsets[n_variants] == records->size ||
           lc_fail(error, LC_ERROR_INPUT, "%s is damaged: it goes on after its last variant",
                   records->name);
}

LcRecords *lc_pgen_open(const LcFile *file, size_t n_samples, size_t n_variants, GError **error)
{
    g_autoptr(LcRecords) records = lc_records_open(file, n_samples, error);
    return records && list_records(records, n_variants, error) && lc_pgen_prepare(records, error)
               ? g_steal_pointer(&records)
               : NULL;
}
