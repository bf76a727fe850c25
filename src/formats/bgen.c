/* A BGEN's header, and the list of its variants, each of which stands before its genotype data. */
#include "formats/bgen.h"

#include "formats/calls.h"
#include "formats/fields.h"

enum {
    MIN_HEADER_SIZE = 20,
    COMPRESSION_BITS = 0x3,
    LAYOUT_BITS = 0x3c,
    LAYOUT_2 = 2 << 2,
    HAS_NAMES_SHIFT = 31,
    SITE_BYTES = 256,    /* more than most variants' ids and alleles take */
    SMALL_DATA = 8 << 10 /* cheaper to read than to pass over */
};

/* Reads on through the file. After a failure it gives zeros and empty texts. */
typedef struct {
    LcFileWindow window;
    uint64_t at, horizon;
    GError *failure;
    bool has_unclean_text;
} Reader;

static void reader_clear(Reader *reader)
{
    lc_file_window_clear(&reader->window);
    g_clear_error(&reader->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static const uint8_t *take(Reader *reader, uint64_t size)
{
    if (reader->failure)
        return NULL;
    uint64_t horizon = MAX(reader->horizon, reader->at + size + SITE_BYTES);
    reader->at += size;
    return lc_file_window_at(&reader->window, reader->at - size, size, horizon, &reader->failure);
}

static uint32_t take_number(Reader *reader, size_t size)
{
    const uint8_t *bytes = take(reader, size);
    return bytes ? (uint32_t)lc_load_number(bytes, size) : 0;
}

/* Appends a text whose length stands before it, in `length_size` bytes. */
static void take_text(Reader *reader, size_t length_size, GString *text)
{
    uint32_t length = take_number(reader, length_size);
    const uint8_t *bytes = take(reader, length);
    if (!bytes)
        return;
    g_string_append_len(text, (const char *)bytes, length);
    bool is_ascii = true;
    for (uint32_t i = 0; i < length; i++)
        is_ascii &= bytes[i] >= ' ' && bytes[i] <= '~';
    if (!is_ascii &&
        (memchr(bytes, 0, length) || !lc_is_clean_text(text->str + text->len - length)))
        reader->has_unclean_text = true;
}

static bool finish(Reader *reader, GError **error)
{
    if (!reader->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&reader->failure));
    return false;
}

typedef struct {
    uint64_t first_variant; /* its offset */
    uint32_t n_variants, n_samples, flags;
} Header;

static bool fail_header(const Reader *reader, GError **error)
{
    return lc_fail(error, LC_ERROR_INPUT, "%s is not BGEN, or its header is damaged",
                   reader->window.records->name);
}

static bool read_header(Reader *reader, Header *header, GError **error)
{
    const char *name = reader->window.records->name;
    header->first_variant = 4 + (uint64_t)take_number(reader, 4);
    uint32_t size = take_number(reader, 4);
    header->n_variants = take_number(reader, 4);
    header->n_samples = take_number(reader, 4);
    const uint8_t *mark = take(reader, 4);
    if (mark && (size < MIN_HEADER_SIZE || size >= header->first_variant ||
                 (memcmp(mark, "bgen", 4) != 0 && lc_load_number(mark, 4) != 0)))
        return fail_header(reader, error);
    reader->at = size; /* the flags end the header, after any free data */
    header->flags = take_number(reader, 4);
    if (!finish(reader, error))
        return false;
    if ((header->flags & LAYOUT_BITS) < LAYOUT_2)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s is BGEN 1.1 or older, which is not read; convert it with `plink2 --bgen "
                       "FILE ref-first --sample SAMPLES --make-pgen --out NEW`",
                       name);
    if ((header->flags & LAYOUT_BITS) > LAYOUT_2 ||
        (header->flags & COMPRESSION_BITS) > LC_BGEN_ZSTD)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s has a layout or compression that BGEN 1.3 does not define", name);
    return header->n_samples <= LC_MAX_SAMPLES ||
           lc_fail(error, LC_ERROR_LIMIT, "%s is past the limit of %d samples", name,
                   LC_MAX_SAMPLES);
}

static bool read_names(Reader *reader, Header header, GPtrArray *names, GError **error)
{
    reader->horizon = header.first_variant;
    take_number(reader, 4); /* the size of their block */
    bool count_agrees = take_number(reader, 4) == header.n_samples;
    while (count_agrees && names->len < header.n_samples && !reader->failure &&
           reader->at < header.first_variant) {
        GString *name = g_string_new(NULL);
        take_text(reader, 2, name);
        g_ptr_array_add(names, g_string_free(name, false));
    }
    return finish(reader, error) && ((names->len == header.n_samples && !reader->has_unclean_text &&
                                      reader->at <= header.first_variant) ||
                                     fail_header(reader, error));
}

static bool read_variants(Reader *reader, LcCohort *cohort, const LcFile *file, LcRecords *records,
                          uint32_t n_variants, GError **error)
{
    g_autoptr(GString) id = g_string_new(NULL);
    g_autoptr(GString) rsid = g_string_new(NULL);
    g_autoptr(GString) chromosome = g_string_new(NULL);
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) alleles = g_string_new(NULL);
    for (uint32_t i = 0; i < n_variants; i++) {
        take_text(reader, 2, g_string_truncate(id, 0));
        take_text(reader, 2, g_string_truncate(rsid, 0));
        take_text(reader, 2, g_string_truncate(chromosome, 0));
        uint32_t position = take_number(reader, 4), n_alleles = take_number(reader, 2);
        take_text(reader, 4, g_string_truncate(first, 0));
        g_string_assign(alleles, n_alleles > 1 ? "" : ".");
        for (uint32_t k = 1; k < n_alleles && alleles->len <= LC_MAX_LINE_BYTES; k++)
            take_text(reader, 4, k > 1 ? g_string_append_c(alleles, ',') : alleles);
        uint64_t offset = reader->at, size = 4 + (uint64_t)take_number(reader, 4);
        if (!finish(reader, error) || !lc_may_continue(file->stop, error))
            return false;
        if (n_alleles == 0 || reader->has_unclean_text || alleles->len > LC_MAX_LINE_BYTES)
            return lc_records_fail(records, i, error);
        g_string_append(g_string_append_c(alleles, '\t'), first->str);
        const char *name = !lc_is_missing_id(rsid->str) ? rsid->str : id->len ? id->str : ".";
        if (!lc_records_add(records, (uint8_t)MIN(n_alleles, UINT8_MAX), offset, size, error) ||
            !lc_cohort_add_variant(cohort, name, chromosome->str, position, alleles->str, error))
            return false;
        cohort->counts.of[LC_MULTIALLELIC_RECORDS] += n_alleles > 2;
        reader->at = offset + size;
        reader->horizon = size < SMALL_DATA ? records->size : 0;
    }
    return reader->at == records->size ||
           lc_fail(error, LC_ERROR_INPUT,
                   "%s is damaged: it does not end after the %u variants that its header states",
                   file->name, n_variants);
}

bool lc_read_bgen(LcCohort *cohort, const LcFile *file, const LcFile *samples, GError **error)
{
    g_autoptr(LcRecords) records = lc_records_open(file, 0, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_auto(Reader) reader = {{records}};
    Header header = {0};
    if (!records || !read_header(&reader, &header, error) ||
        (header.flags >> HAS_NAMES_SHIFT && !read_names(&reader, header, names, error)) ||
        !lc_bgen_add_samples(cohort, file, samples, names, header.n_samples, error))
        return false;
    records->n_samples = header.n_samples;
    records->encoding = header.flags & COMPRESSION_BITS;
    records->read_dosages = lc_bgen_read_dosages;
    cohort->part = file->name;
    reader.at = header.first_variant;
    return read_variants(&reader, cohort, file, records, header.n_variants, error) &&
           lc_calls_attach(cohort->genotypes, g_steal_pointer(&records), NULL, error);
}
