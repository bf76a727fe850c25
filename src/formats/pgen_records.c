/* The records of a .pgen. Its two-bit codes are 0, 1 and 2 for the copies of ALT and 3 for a
 * missing call; here they become LcGenotypeCall as they are read. */
#include "formats/pgen.h"

#include "locinet/processor.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN); /* dosages are copied as the file has them */

/* How the main track, that of the calls, is stored. From 4 on it is a list of the samples that
 * differ from the code in its low bits. */
enum {
    PLAIN,
    ONE_BIT,
    LD,
    LD_INVERTED,
    RESERVED = 5,
};

enum {
    GROUP_SIZE = 64, /* of a list's entries */
    LOW_BITS = 0x55,
    MAX_LD_DISTANCE = 1 << 16,
};

static const uint8_t CALL_OF_CODE[] = {LC_CALL_ZERO, LC_CALL_ONE, LC_CALL_TWO, LC_CALL_MISSING};

/* What is left of a record. */
typedef struct {
    const uint8_t *at, *end;
    size_t n_samples;
} Cursor;

/* NULL if the record has fewer bytes. */
static const uint8_t *take(Cursor *cursor, size_t size)
{
    if (size > (size_t)(cursor->end - cursor->at))
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

/* Seven bits a byte, the low ones first. Gives more than any number of samples if it is damaged. */
static inline size_t take_varint(Cursor *cursor)
{
    size_t number = 0;
    for (unsigned shift = 0; shift < 28 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        number |= (size_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    return UINT32_MAX;
}

/* A "difflist": increasing samples in groups, each a whole first sample and then differences. */
typedef struct {
    size_t length, sample_size;
    const uint8_t *firsts, *codes;
} List;

static bool open_list(Cursor *cursor, bool has_codes, List *list)
{
    /* The width is that of the number of samples itself, as plink2 has it: 256 take two bytes. */
    *list = (List){take_varint(cursor), (g_bit_storage(cursor->n_samples) + 7) / 8};
    size_t n_groups = (list->length + GROUP_SIZE - 1) / GROUP_SIZE;
    if (list->length == 0)
        return true;
    return list->length <= cursor->n_samples &&
           (list->firsts = take(cursor, n_groups * list->sample_size + n_groups - 1)) &&
           (list->codes = take(cursor, has_codes ? lc_packed_size(list->length) : 0));
}

/* Entry `i`, given the one before it. It is past the last sample if the list is damaged. */
static inline size_t next_sample(Cursor *cursor, const List *list, size_t i, size_t previous)
{
    if (i % GROUP_SIZE != 0)
        return previous + take_varint(cursor);
    uint64_t bytes = lc_load_number(list->firsts + i / GROUP_SIZE * list->sample_size, 4);
    return bytes & ((UINT64_C(1) << 8 * list->sample_size) - 1);
}

static bool patch_calls(Cursor *outer, uint8_t *calls)
{
    List opened;
    if (!open_list(outer, true, &opened))
        return false;
    /* Copies, which the compiler knows that a write to `calls` leaves alone. */
    const List list = opened;
    Cursor cursor = *outer;
    for (size_t i = 0, sample = 0; i < list.length; i++) {
        if ((sample = next_sample(&cursor, &list, i, sample)) >= cursor.n_samples)
            return false;
        unsigned shift = 2 * (sample % 4), call = CALL_OF_CODE[lc_call_at(list.codes, i)];
        calls[sample / 4] = (uint8_t)((calls[sample / 4] & ~(3U << shift)) | call << shift);
    }
    *outer = cursor;
    return true;
}

LC_FOR_EACH_PROCESSOR
static void calls_of_codes(const uint8_t *restrict codes, size_t size, uint8_t *restrict calls)
{
    for (size_t i = 0; i < size; i++)
        calls[i] = (uint8_t) ~(codes[i] ^ (codes[i] >> 1 & LOW_BITS));
}

LC_FOR_EACH_PROCESSOR
static void swap_homozygotes(uint8_t *calls, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t are_alike = (uint8_t)(~(calls[i] ^ calls[i] >> 1) & LOW_BITS);
        calls[i] ^= (uint8_t)(are_alike | are_alike << 1);
    }
}

LC_FOR_EACH_PROCESSOR
static void spread_bits(const uint8_t *restrict bits, size_t size, uint8_t if_clear, uint8_t if_set,
                        uint8_t *restrict calls)
{
    for (size_t i = 0; i < (size + 1) / 2; i++) {
        uint16_t spread = (bits[i] | bits[i] << 4) & 0x0f0f;
        spread = (spread | spread << 2) & 0x3333;
        spread = (spread | spread << 1) & 0x5555;
        spread = (uint16_t)(if_clear * 0x5555 ^ spread * (if_clear ^ if_set));
        memcpy(calls + 2 * i, &spread, sizeof spread);
    }
}

/* `calls` has room for one byte more than they take. */
static bool take_one_bit_calls(Cursor *cursor, uint8_t *calls)
{
    const uint8_t *track = take(cursor, 1 + (cursor->n_samples + 7) / 8);
    unsigned low = track ? track[0] / 4 : 0, high = track ? low + track[0] % 4 : 0;
    if (low == high || high > 3)
        return false;
    spread_bits(track + 1, lc_packed_size(cursor->n_samples), CALL_OF_CODE[low], CALL_OF_CODE[high],
                calls);
    return patch_calls(cursor, calls);
}

static bool is_in_ld(unsigned type)
{
    return (type & LC_PGEN_MAIN_TRACK) == LD || (type & LC_PGEN_MAIN_TRACK) == LD_INVERTED;
}

/* For a record in LD, `calls` comes with those of its base. */
static bool take_calls(Cursor *cursor, unsigned type, uint8_t *calls)
{
    size_t size = lc_packed_size(cursor->n_samples);
    unsigned track = type & LC_PGEN_MAIN_TRACK;
    if (track == ONE_BIT)
        return take_one_bit_calls(cursor, calls);
    if (track == PLAIN) {
        const uint8_t *codes = take(cursor, size);
        if (codes)
            calls_of_codes(codes, size, calls);
        return codes != NULL;
    }
    if (!is_in_ld(type))
        memset(calls, CALL_OF_CODE[track % 4] * LOW_BITS, size);
    if (!patch_calls(cursor, calls))
        return false;
    if (track == LD_INVERTED)
        swap_homozygotes(calls, size);
    return true;
}

/* Up to 64 of the first `n_bits` bits, from `first` on, which is a multiple of 64. */
static inline uint64_t word_of_bits(const uint8_t *bits, size_t first, size_t n_bits)
{
    uint64_t word = lc_load_number(bits + first / 8, sizeof word);
    return n_bits - first < 64 ? word & ((UINT64_C(1) << (n_bits - first)) - 1) : word;
}

LC_FOR_EACH_PROCESSOR
static size_t count_bits(const uint8_t *bits, size_t n_bits)
{
    size_t count = 0;
    for (size_t first = 0; first < n_bits; first += 64)
        count += (size_t)__builtin_popcountll(word_of_bits(bits, first, n_bits));
    return count;
}

LC_FOR_EACH_PROCESSOR
static size_t count_heterozygotes(const uint8_t *calls, size_t n_samples)
{
    size_t count = 0;
    for (size_t first = 0; first < 2 * n_samples; first += 64) {
        uint64_t word = word_of_bits(calls, first, 2 * n_samples);
        count += (size_t)__builtin_popcountll(word >> 1 & ~word & 0x5555555555555555);
    }
    return count;
}

/* After a first bit, the track has one for each heterozygote. That is its phase or, if the first is
 * set, whether it has a phase; those then follow from the next byte on. */
static bool skip_phases(Cursor *cursor, const uint8_t *calls)
{
    size_t n_bits = 1 + count_heterozygotes(calls, cursor->n_samples);
    const uint8_t *bits = take(cursor, (n_bits + 7) / 8);
    return bits && (!(bits[0] & 1) || take(cursor, (count_bits(bits, n_bits) - 1 + 7) / 8));
}

/* The next `count` dosages, or NULL unless all are valid. */
LC_FOR_EACH_PROCESSOR
static const uint8_t *take_values(Cursor *cursor, size_t count, bool may_be_missing)
{
    const uint8_t *values = take(cursor, count * sizeof(LcDosage));
    LcDosage highest = 0;
    for (size_t i = 0; values && i < count; i++) {
        LcDosage value;
        memcpy(&value, values + i * sizeof value, sizeof value);
        value = (LcDosage)(value + may_be_missing); /* a missing one wraps round to 0 */
        highest = MAX(highest, value);
    }
    return highest <= LC_DOSAGE_TWO + may_be_missing ? values : NULL;
}

static bool take_listed_dosages(Cursor *cursor, LcDosage *dosages)
{
    List list;
    if (!open_list(cursor, false, &list))
        return false;
    /* The values follow the list, whose end shows only once it has been read. */
    Cursor again = *cursor;
    for (size_t i = 0, sample = 0; i < list.length; i++)
        if ((sample = next_sample(cursor, &list, i, sample)) >= cursor->n_samples)
            return false;
    const uint8_t *values = take_values(cursor, list.length, false);
    for (size_t i = 0, sample = 0; values && i < list.length; i++) {
        sample = next_sample(&again, &list, i, sample);
        memcpy(&dosages[sample], values + i * sizeof *dosages, sizeof *dosages);
    }
    return values != NULL;
}

static bool take_marked_dosages(Cursor *cursor, LcDosage *dosages)
{
    size_t n_samples = cursor->n_samples;
    const uint8_t *marks = take(cursor, (n_samples + 7) / 8);
    const uint8_t *values = marks ? take_values(cursor, count_bits(marks, n_samples), false) : NULL;
    for (size_t first = 0; values && first < n_samples; first += 64) {
        uint64_t word = word_of_bits(marks, first, n_samples);
        if (word == UINT64_MAX) {
            memcpy(dosages + first, values, 64 * sizeof *dosages);
            values += 64 * sizeof *dosages;
            continue;
        }
        for (; word; word &= word - 1, values += sizeof *dosages)
            memcpy(&dosages[first + (size_t)__builtin_ctzll(word)], values, sizeof *dosages);
    }
    return values != NULL;
}

/* What follows a record's calls. A sample without a dosage has that of its call. */
static bool take_dosages(Cursor *cursor, unsigned type, const uint8_t *calls, LcDosage *dosages)
{
    unsigned track = type & LC_PGEN_DOSAGES;
    if (track && (type & LC_PGEN_PHASED) && !skip_phases(cursor, calls))
        return false;
    if (track == LC_PGEN_ALL_DOSAGES) {
        const uint8_t *values = take_values(cursor, cursor->n_samples, true);
        return values && memcpy(dosages, values, cursor->n_samples * sizeof *dosages);
    }
    lc_dosages_of_calls(calls, cursor->n_samples, dosages);
    return !track || (track == LC_PGEN_LISTED_DOSAGES ? take_listed_dosages(cursor, dosages)
                                                      : take_marked_dosages(cursor, dosages));
}

/* Reads a run of records. */
typedef struct {
    LcFileWindow window;
    uint32_t end;
    uint8_t *base;  /* the calls of the last record that is not in LD */
    uint8_t *calls; /* of the current one, if it is */
} Decoder;

static void decoder_clear(Decoder *decoder)
{
    lc_file_window_clear(&decoder->window);
    g_free(decoder->base);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decoder, decoder_clear)

/* Returns a record's calls, and writes its dosages unless `dosages` is NULL. */
static const uint8_t *decode(Decoder *decoder, uint32_t index, LcDosage *dosages, GError **error)
{
    const LcRecords *records = decoder->window.records;
    unsigned type = records->types[index];
    uint64_t offset = records->offsets[index], size = records->offsets[index + 1] - offset;
    const uint8_t *bytes =
        lc_file_window_at(&decoder->window, offset, size, records->offsets[decoder->end], error);
    if (!bytes)
        return NULL;
    Cursor cursor = {bytes, bytes + size, records->n_samples};
    uint8_t *calls = is_in_ld(type)
                         ? memcpy(decoder->calls, decoder->base, lc_packed_size(records->n_samples))
                         : decoder->base;
    bool skips_tracks = type & (LC_PGEN_MULTIALLELIC | LC_PGEN_PHASED | LC_PGEN_PHASED_DOSAGES) ||
                        (type & LC_PGEN_DOSAGES && !dosages);
    if (take_calls(&cursor, type, calls) &&
        (!dosages || take_dosages(&cursor, type, calls, dosages)) &&
        (skips_tracks || cursor.at == cursor.end))
        return calls;
    lc_records_fail(records, index, error);
    return NULL;
}

static bool start_decoder(Decoder *decoder, const LcRecords *records, uint32_t first,
                          uint32_t count, GError **error)
{
    size_t room = lc_packed_size(records->n_samples) + sizeof(uint64_t);
    uint32_t base = first;
    while (is_in_ld(records->types[base]))
        base--;
    *decoder = (Decoder){{records}, base + 1, g_malloc0(2 * room)};
    decoder->calls = decoder->base + room;
    bool has_base = base == first || decode(decoder, base, NULL, error);
    decoder->end = first + count;
    return has_base;
}

static bool read_calls(const LcRecords *records, uint32_t first, uint32_t count, uint8_t *calls,
                       GError **error)
{
    size_t n_samples = records->n_samples, row_size = lc_packed_size(n_samples);
    g_autofree LcDosage *room = records->read_dosages ? g_new(LcDosage, n_samples) : NULL;
    g_auto(Decoder) decoder = {0};
    if (!start_decoder(&decoder, records, first, count, error))
        return false;
    for (uint32_t index = first; index < first + count; index++, calls += row_size) {
        /* A record's own calls are missing wherever a dosage is far from a whole number. */
        LcDosage *dosages = records->types[index] & LC_PGEN_DOSAGES ? room : NULL;
        const uint8_t *stored = decode(&decoder, index, dosages, error);
        if (!stored)
            return false;
        if (dosages)
            lc_nearest_calls(dosages, n_samples, calls);
        else
            memcpy(calls, stored, row_size);
    }
    return true;
}

static bool read_dosages(const LcRecords *records, uint32_t first, uint32_t count,
                         LcDosage *dosages, GError **error)
{
    g_auto(Decoder) decoder = {0};
    bool ok = start_decoder(&decoder, records, first, count, error);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = decode(&decoder, first + i, dosages + i * records->n_samples, error);
    return ok;
}

bool lc_pgen_prepare(LcRecords *records, GError **error)
{
    records->read_calls = read_calls;
    for (uint32_t i = 0; i < records->count; i++) {
        unsigned type = records->types[i];
        if ((type & LC_PGEN_MAIN_TRACK) == RESERVED || (i % MAX_LD_DISTANCE == 0 && is_in_ld(type)))
            return lc_records_fail(records, i, error);
        if (type & LC_PGEN_DOSAGES && type & LC_PGEN_MULTIALLELIC)
            return lc_fail(error, LC_ERROR_INPUT,
                           "%s has dosages of several ALT alleles at its variant number %u, which "
                           "are not read; leave such variants out with plink2's --max-alleles 2",
                           records->name, i + 1);
        if (type & LC_PGEN_DOSAGES)
            records->read_dosages = read_dosages;
    }
    return true;
}

size_t lc_pgen_encode_calls(const uint8_t *calls, size_t n_samples, uint8_t *record)
{
    size_t size = lc_packed_size(n_samples);
    for (size_t i = 0; i < size; i++)
        record[i] = (uint8_t)(calls[i] ^ ~LOW_BITS ^ (calls[i] >> 1 & LOW_BITS));
    return size;
}

size_t lc_pgen_encode_dosages(const LcDosage *dosages, size_t n_samples, uint8_t *record)
{
    lc_nearest_calls(dosages, n_samples, record);
    uint8_t *marks = record + lc_pgen_encode_calls(record, n_samples, record);
    uint8_t *values = marks + (n_samples + 7) / 8;
    for (size_t first = 0; first < n_samples; first += 8) {
        unsigned byte = 0;
        for (size_t i = first; i < MIN(first + 8, n_samples); i++) {
            bool is_fraction = (dosages[i] % LC_DOSAGE_ONE != 0) & (dosages[i] <= LC_DOSAGE_TWO);
            memcpy(values, &dosages[i], sizeof *dosages);
            values += is_fraction * sizeof *dosages;
            byte |= (unsigned)is_fraction << i % 8;
        }
        marks[first / 8] = (uint8_t)byte;
    }
    return (size_t)(values - record);
}
