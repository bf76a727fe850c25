#include "locinet/genotypes.h"

#include "locinet/processor.h"

#include <inttypes.h>
#include <string.h>

void lc_genotypes_free(LcGenotypes *genotypes)
{
    if (!genotypes)
        return;
    if (genotypes->free_source)
        genotypes->free_source(genotypes->source);
    g_free(genotypes->samples.ids);
    g_free(genotypes->variants);
    lc_names_free(genotypes->chromosomes);
    lc_names_free(genotypes->alleles);
    g_clear_pointer(&genotypes->strings, g_string_chunk_free);
    g_free(genotypes);
}

const char *lc_variant_name(const LcGenotypes *genotypes, uint32_t variant, GString *name)
{
    const LcVariant *known = &genotypes->variants[variant];
    if (!g_str_equal(known->id, ".") || known->chromosome == LC_NONE)
        return known->id;
    g_string_printf(name, "%s:%" PRId64, lc_names_get(genotypes->chromosomes, known->chromosome),
                    known->position);
    return name->str;
}

/* Without branches, so that a loop of it is vectorized. */
static inline uint8_t nearest_call(LcDosage dosage)
{
    return (uint8_t)(LC_CALL_ZERO - (dosage >= LC_DOSAGE_ONE / 2) -
                     2 * (dosage > LC_DOSAGE_ONE * 3 / 2) + (dosage == LC_DOSAGE_MISSING));
}

LC_FOR_EACH_PROCESSOR
void lc_nearest_calls(const LcDosage *restrict dosages, size_t n_samples, uint8_t *restrict calls)
{
    enum {
        BATCH = 128
    };
    size_t first = 0;
    for (; first + BATCH <= n_samples; first += BATCH) {
        uint8_t bytes[BATCH];
        uint32_t fours[BATCH / 4];
        for (size_t i = 0; i < BATCH; i++)
            bytes[i] = nearest_call(dosages[first + i]);
        memcpy(fours, bytes, BATCH);
        /* The product gathers the low two bits of four bytes in its top byte. */
        for (size_t i = 0; i < BATCH / 4; i++)
            calls[first / 4 + i] = (uint8_t)(GUINT32_FROM_LE(fours[i]) * 0x01041040U >> 24);
    }
    memset(calls + first / 4, 0, lc_packed_size(n_samples - first));
    for (size_t i = first; i < n_samples; i++)
        calls[i / 4] |= (uint8_t)(nearest_call(dosages[i]) << 2 * (i % 4));
}

void lc_dosages_of_calls(const uint8_t *calls, size_t n_samples, LcDosage *dosages)
{
#define OF_CALL(call)                                                                              \
    ((call) == LC_CALL_ZERO  ? 0                                                                   \
     : (call) == LC_CALL_ONE ? LC_DOSAGE_ONE                                                       \
     : (call) == LC_CALL_TWO ? LC_DOSAGE_TWO                                                       \
                             : LC_DOSAGE_MISSING)
#define OF_1(b)                                                                                    \
    {                                                                                              \
        OF_CALL((b)&3), OF_CALL((b) >> 2 & 3), OF_CALL((b) >> 4 & 3), OF_CALL((b) >> 6)            \
    }
#define OF_4(b) OF_1(b), OF_1((b) + 1), OF_1((b) + 2), OF_1((b) + 3)
#define OF_16(b) OF_4(b), OF_4((b) + 4), OF_4((b) + 8), OF_4((b) + 12)
#define OF_64(b) OF_16(b), OF_16((b) + 16), OF_16((b) + 32), OF_16((b) + 48)
    static const LcDosage OF_BYTE[256][4] = {OF_64(0), OF_64(64), OF_64(128), OF_64(192)};
    size_t n_whole = n_samples / 4;
    for (size_t byte = 0; byte < n_whole; byte++)
        memcpy(dosages + 4 * byte, OF_BYTE[calls[byte]], sizeof *OF_BYTE);
    for (size_t i = 4 * n_whole; i < n_samples; i++)
        dosages[i] = OF_BYTE[calls[n_whole]][i % 4];
}
