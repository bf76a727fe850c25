/* The genotype data of a BGEN's variants, which is, once it is decompressed:
 *
 *     4 bytes      the number of samples
 *     2            the number of alleles
 *     1 and 1      the least and the greatest ploidy
 *     1 a sample   its ploidy, with the top bit set if it is missing
 *     1            whether the probabilities are of haplotypes, and not of genotypes
 *     1            the bits of a probability, whose highest value stands for 1
 *     the rest     the probabilities, without the last of each haplotype or genotype */
#include "formats/bgen.h"

#include "locinet/processor.h"

#include <libdeflate.h>
#include <zstd.h>

enum {
    N_ALLELES_AT = 4,
    PLOIDIES_AT = 8,
    FIXED_SIZE = 10,
    PLOIDY_BITS = 0x3f,
    MISSING_BIT = 0x80,
    MAX_BITS = 32,
};

typedef struct {
    size_t n_samples, n_alleles;
    const uint8_t *ploidies, *values;
    bool is_phased;
    unsigned n_bits;
} Data;

/* What to add before a division by `one`, which is odd. It is 1 less than would give the nearest
 * number, as in plink2, so that a BGEN and the .pgen made of it give the same. */
static inline uint32_t rounding(uint32_t one)
{
    return MAX(one / 2, 1) - 1;
}

/* Two alleles in diploid samples, with 8 or 16 bits a probability, as in nearly every file. Of a
 * genotype's two values the first has two copies of the first allele, and all other values one. */
static inline bool convert_usual(Data data, size_t size, LcDosage *restrict dosages)
{
    const uint32_t one = (1U << 8 * size) - 1;
    const uint32_t first_copies = data.is_phased ? 1 : 2, max_sum = data.is_phased ? 2 * one : one;
    uint32_t highest_sum = 0;
    for (size_t i = 0; i < data.n_samples; i++) {
        uint16_t narrow = 0;
        uint32_t pair = 0;
        memcpy(size == 1 ? (void *)&narrow : &pair, data.values + 2 * size * i, 2 * size);
        pair |= narrow;
        uint32_t first = pair & one, second = pair >> 8 * size;
        uint32_t copies = 2 * one - first_copies * first - second;
        uint32_t missing = -(uint32_t)(data.ploidies[i] / MISSING_BIT);
        highest_sum = MAX(highest_sum, (first + second) & ~missing);
        dosages[i] = (LcDosage)((copies * LC_DOSAGE_ONE + rounding(one)) / one | missing);
    }
    return highest_sum <= max_sum;
}

/* With a constant size, the loop is vectorized. */
LC_FOR_EACH_PROCESSOR
static bool convert_usual_sizes(Data data, LcDosage *restrict dosages)
{
    return data.n_bits == 8 ? convert_usual(data, 1, dosages) : convert_usual(data, 2, dosages);
}

static uint64_t count_values(Data data, size_t ploidy)
{
    size_t k = data.n_alleles;
    return data.is_phased || ploidy < 2 ? ploidy * (k - 1) : k * (k + 1) / 2 - 1;
}

static uint64_t value_at(Data data, uint64_t index)
{
    uint64_t bit = index * data.n_bits;
    return lc_load_number(data.values + bit / 8, 8) >> bit % 8 & ((UINT64_C(1) << data.n_bits) - 1);
}

/* The expected copies of the first allele, in a sample whose values start at `first`. Genotypes
 * come in the order 00, 01, 11, 02, 12, 22 and so on. */
static uint64_t count_first_allele(Data data, size_t ploidy, uint64_t first)
{
    if (ploidy == 1)
        return 2 * value_at(data, first);
    if (data.is_phased)
        return value_at(data, first) + value_at(data, first + data.n_alleles - 1);
    uint64_t copies = 2 * value_at(data, first);
    for (size_t other = 1; other < data.n_alleles; other++)
        copies += value_at(data, first + other * (other + 1) / 2);
    return copies;
}

static bool convert_any(Data data, LcDosage *dosages)
{
    uint64_t one = (UINT64_C(1) << data.n_bits) - 1, first = 0;
    for (size_t i = 0; i < data.n_samples; i++) {
        size_t ploidy = data.ploidies[i] & PLOIDY_BITS;
        dosages[i] = LC_DOSAGE_MISSING;
        if (ploidy > 0 && data.ploidies[i] < MISSING_BIT) {
            uint64_t copies =
                data.n_alleles > 1 ? count_first_allele(data, ploidy, first) : 2 * one;
            if (copies > 2 * one)
                return false;
            dosages[i] =
                (LcDosage)(((2 * one - copies) * LC_DOSAGE_ONE + rounding((uint32_t)one)) / one);
        }
        first += count_values(data, ploidy);
    }
    return true;
}

/* How many samples are haploid and how many diploid; false if one has a higher ploidy. */
LC_FOR_EACH_PROCESSOR
static bool count_ploidies(Data data, uint32_t *n_haploid, uint32_t *n_diploid)
{
    uint8_t lowest = PLOIDY_BITS, highest = 0;
    for (size_t i = 0; i < data.n_samples; i++) {
        uint8_t ploidy = data.ploidies[i] & PLOIDY_BITS;
        lowest = MIN(lowest, ploidy);
        highest = MAX(highest, ploidy);
    }
    uint32_t n_ones = 0, n_twos = lowest == 2 ? (uint32_t)data.n_samples : 0;
    for (size_t i = 0; lowest < 2 && i < data.n_samples; i++) {
        n_ones += data.ploidies[i] & 1;
        n_twos += data.ploidies[i] >> 1 & 1;
    }
    *n_haploid = n_ones;
    *n_diploid = n_twos;
    return highest <= 2;
}

static bool convert(const LcRecords *records, uint32_t index, const uint8_t *bytes, size_t size,
                    LcDosage *dosages, GError **error)
{
    size_t n_samples = records->n_samples;
    if (size < FIXED_SIZE + n_samples || lc_load_number(bytes, 4) != n_samples)
        return lc_records_fail(records, index, error);
    const uint8_t *values = bytes + FIXED_SIZE + n_samples;
    Data data = {n_samples,           lc_load_number(bytes + N_ALLELES_AT, 2),
                 bytes + PLOIDIES_AT, values,
                 values[-2],          values[-1]};
    uint32_t n_haploid = 0, n_diploid = 0;
    if (!count_ploidies(data, &n_haploid, &n_diploid))
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s has a sample with more than two alleles at its variant number %u; "
                       "expected haploid or diploid samples",
                       records->name, index + 1);
    uint64_t n_values = n_haploid * count_values(data, 1) + n_diploid * count_values(data, 2);
    bool is_usual =
        data.n_alleles == 2 && n_diploid == n_samples && (data.n_bits == 8 || data.n_bits == 16);
    return (MIN(data.n_alleles, UINT8_MAX) == records->types[index] && values[-2] <= 1 &&
            data.n_bits >= 1 && data.n_bits <= MAX_BITS &&
            (n_values * data.n_bits + 7) / 8 == size - FIXED_SIZE - n_samples &&
            (is_usual ? convert_usual_sizes(data, dosages) : convert_any(data, dosages))) ||
           lc_records_fail(records, index, error);
}

typedef struct {
    struct libdeflate_decompressor *zlib;
    ZSTD_DCtx *zstd;
    uint8_t *bytes;
    size_t capacity;
} Decompressor;

static void decompressor_clear(Decompressor *decompressor)
{
    libdeflate_free_decompressor(decompressor->zlib);
    ZSTD_freeDCtx(decompressor->zstd);
    g_free(decompressor->bytes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decompressor, decompressor_clear)

/* Whether `packed` gives exactly `length` bytes. */
static bool decompress(Decompressor *decompressor, const uint8_t *packed, size_t packed_size,
                       size_t length)
{
    if (!decompressor->bytes || length > decompressor->capacity) {
        g_free(decompressor->bytes);
        decompressor->bytes = g_malloc(length + LC_RECORD_OVERREAD);
        decompressor->capacity = length;
    }
    if (decompressor->zstd)
        return ZSTD_decompressDCtx(decompressor->zstd, decompressor->bytes, length, packed,
                                   packed_size) == length;
    return libdeflate_zlib_decompress(decompressor->zlib, packed, packed_size, decompressor->bytes,
                                      length, NULL) == LIBDEFLATE_SUCCESS;
}

/* With the most bits, and no more than the limit on a record. */
static size_t max_data_size(const LcRecords *records, uint32_t index)
{
    size_t k = records->types[index], n_values = MAX(k * (k + 1) / 2, 2 * k);
    size_t size = FIXED_SIZE + records->n_samples * (1 + n_values * MAX_BITS / 8);
    return k == UINT8_MAX ? LC_MAX_LINE_BYTES : MIN(size, LC_MAX_LINE_BYTES);
}

/* `bytes` follow the record's length. Compressed ones start with their size once decompressed. */
static bool decode(const LcRecords *records, uint32_t index, Decompressor *decompressor,
                   const uint8_t *bytes, size_t size, LcDosage *dosages, GError **error)
{
    if (records->encoding == LC_BGEN_PLAIN)
        return convert(records, index, bytes, size, dosages, error);
    size_t full_size = size >= 4 ? lc_load_number(bytes, 4) : SIZE_MAX;
    if (full_size > max_data_size(records, index) ||
        !decompress(decompressor, bytes + 4, size - 4, full_size))
        return lc_records_fail(records, index, error);
    return convert(records, index, decompressor->bytes, full_size, dosages, error);
}

bool lc_bgen_read_dosages(const LcRecords *records, uint32_t first, uint32_t count,
                          LcDosage *dosages, GError **error)
{
    g_auto(LcFileWindow) window = {records};
    g_auto(Decompressor) decompressor = {
        .zlib = records->encoding == LC_BGEN_ZLIB ? libdeflate_alloc_decompressor() : NULL,
        .zstd = records->encoding == LC_BGEN_ZSTD ? ZSTD_createDCtx() : NULL,
    };
    if (records->encoding != LC_BGEN_PLAIN && !decompressor.zlib && !decompressor.zstd)
        return lc_fail(error, LC_ERROR_LIMIT, "out of memory while reading %s", records->name);
    uint64_t horizon = records->offsets[first + count];
    for (uint32_t index = first; index < first + count; index++, dosages += records->n_samples) {
        uint64_t offset = records->offsets[index];
        const uint8_t *bytes = lc_file_window_at(&window, offset, 4, horizon, error);
        size_t size = bytes ? lc_load_number(bytes, 4) : 0;
        if (!bytes || !(bytes = lc_file_window_at(&window, offset + 4, size, horizon, error)) ||
            !decode(records, index, &decompressor, bytes, size, dosages, error))
            return false;
    }
    return true;
}
