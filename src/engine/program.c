#include "engine/program.h"

#include <cblas.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <pthread.h>

static json_t *identity;

static size_t padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

static void append_build_id(GString *hex, const uint8_t *notes, size_t size)
{
    for (const uint8_t *at = notes; at + sizeof(ElfW(Nhdr)) <= notes + size;) {
        const ElfW(Nhdr) *note = (const void *)at;
        const uint8_t *value = at + sizeof *note + padded(note->n_namesz);
        for (size_t i = 0; note->n_type == NT_GNU_BUILD_ID && i < note->n_descsz; i++)
            g_string_append_printf(hex, "%02x", value[i]);
        at = value + padded(note->n_descsz);
    }
}

/* The build id is the linker's hash of the program, which is the first object to be visited. */
static int visit_program(struct dl_phdr_info *program, size_t size G_GNUC_UNUSED, void *hex)
{
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE) // NOLINTNEXTLINE(performance-no-int-to-ptr)
            append_build_id(hex, (void *)(program->dlpi_addr + segment->p_vaddr), segment->p_memsz);
    }
    return 1;
}

/* Once, since OpenBLAS describes itself in a static buffer. */
static void identify(void)
{
    g_autoptr(GString) build_id = g_string_new(NULL);
    dl_iterate_phdr(visit_program, build_id);
    identity = json_pack("{s:s, s:s, s:s}", "build_id", build_id->str, "blas",
                         openblas_get_config(), "libc", gnu_get_libc_version());
}

json_t *lc_program_identity(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify);
    return json_deep_copy(identity);
}
