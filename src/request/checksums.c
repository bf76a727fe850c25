#include "request/checksums.h"

#include <nettle/base16.h>
#include <stdio.h>
#include <string.h>

enum {
    CHUNK_BYTES = 256 * 1024
};

char *lc_checksum_finish(struct sha256_ctx *state)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(state, sizeof digest, digest);
    char *hex = g_malloc0(BASE16_ENCODE_LENGTH(sizeof digest) + 1);
    base16_encode_update(hex, sizeof digest, digest);
    return hex;
}

GPtrArray *lc_files_to_checksum(const GPtrArray *datasets)
{
    GPtrArray *files = g_ptr_array_new();
    for (guint i = 0; i < datasets->len; i++) {
        const LcDataset *dataset = datasets->pdata[i];
        for (LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++)
            if (!file->sha256 && g_file_test(file->path, G_FILE_TEST_IS_REGULAR))
                g_ptr_array_add(files, file);
    }
    return files;
}

/* nettle uses the processor's SHA instructions, which GLib's checksums do not. */
static char *digest_stream(FILE *stream, const LcStop *stop, GError **error)
{
    g_autofree uint8_t *chunk = g_malloc(CHUNK_BYTES);
    struct sha256_ctx state;
    sha256_init(&state);
    for (size_t size = 0; (size = fread(chunk, 1, CHUNK_BYTES, stream)) > 0;) {
        if (!lc_may_continue(stop, error))
            return NULL;
        sha256_update(&state, size, chunk);
    }
    return lc_checksum_finish(&state);
}

static char *checksum_of(const LcFile *file, const LcStop *stop, GError **error)
{
    FILE *stream = fopen(file->path, "rbe");
    if (!stream) {
        lc_fail_errno(error, "cannot open %s", file->name);
        return NULL;
    }
    g_autofree char *hex = digest_stream(stream, stop, error);
    bool ok = hex && (!ferror(stream) || lc_fail_errno(error, "cannot read %s", file->name));
    fclose(stream);
    return ok ? g_steal_pointer(&hex) : NULL;
}

char *lc_checksum_of_path(const char *path, GError **error)
{
    return checksum_of(&(LcFile){(char *)path, (char *)path}, NULL, error);
}

static GBytes *digest_file(const void *context, void *scratch G_GNUC_UNUSED, size_t unit,
                           const LcStop *stop, GError **error)
{
    char *hex = checksum_of(((const GPtrArray *)context)->pdata[unit], stop, error);
    return hex ? g_bytes_new_take(hex, strlen(hex) + 1) : NULL;
}

static void store_digest(void *context, size_t unit, GBytes *digest)
{
    LcFile *file = ((GPtrArray *)context)->pdata[unit];
    file->sha256 = g_strdup(g_bytes_get_data(digest, NULL));
}

LcPhase lc_checksum_phase(GPtrArray *files)
{
    return (LcPhase){
        .name = "checksums",
        .n_units = files->len,
        .context = files,
        .run_unit = digest_file,
        .merge = store_digest,
    };
}
