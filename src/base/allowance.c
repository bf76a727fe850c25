#include "base/allowance.h"

static _Thread_local LcAllowance *current;

LcAllowance *lc_allowance_swap(LcAllowance *allowance)
{
    LcAllowance *before = current;
    current = allowance;
    return before;
}

bool lc_allowance_check(size_t bytes, GError **error)
{
    LcAllowance *allowance = current;
    if (!allowance)
        return true;
    size_t total = (size_t)MAX(allowance->held, 0) + MIN(bytes, SIZE_MAX / 4);
    if (!allowance->refusal) {
        allowance->peak = MAX(allowance->peak, total);
        if (total <= allowance->granted + LC_ALLOWANCE_SLACK)
            return true;
        current = NULL; /* what the asking allocates and frees is not this work's */
        if (allowance->ask(allowance->data, total, &allowance->refusal))
            allowance->granted = total;
        current = allowance;
    }
    if (allowance->refusal && error && !*error)
        *error = g_error_copy(allowance->refusal);
    return !allowance->refusal;
}

int64_t lc_allowance_held(void)
{
    return current ? current->held : 0;
}

void lc_allowance_count(int64_t bytes)
{
    if (current)
        current->held += bytes;
}

/* Counting. GLib has no hook for its allocations, and glibc has none any more, so the program has
 * its own malloc(), which all libraries then call. It passes each call on to the real one. A
 * sanitizer has taken that place already, and offers hooks. */

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HAS_SANITIZER
#endif
#endif

#if defined(HAS_SANITIZER) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)

/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*): GCC has no header for them */
size_t __sanitizer_get_allocated_size(const void *block);
int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const void *, size_t),
                                              void (*freed)(const void *));
/* NOLINTEND(*-reserved-identifier, cert-dcl*) */

static void count_allocated(G_GNUC_UNUSED const void *block, size_t size)
{
    lc_allowance_count((int64_t)size);
}

static void count_freed(const void *block)
{
    if (current && block)
        current->held -= (int64_t)__sanitizer_get_allocated_size(block);
}

__attribute__((constructor)) static void install_hooks(void)
{
    __sanitizer_install_malloc_and_free_hooks(count_allocated, count_freed);
}

#else

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
} real;

/* The first call comes while the libraries are loaded, before there is a second thread. */
static void find_real(void)
{
    if (G_LIKELY(real.free))
        return;
    real.malloc = dlsym(RTLD_NEXT, "malloc");
    real.calloc = dlsym(RTLD_NEXT, "calloc");
    real.realloc = dlsym(RTLD_NEXT, "realloc");
    real.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    real.free = dlsym(RTLD_NEXT, "free");
}

/* With the word that malloc keeps before each block. */
static int64_t counted_size(void *block)
{
    return current && block ? (int64_t)(malloc_usable_size(block) + sizeof(size_t)) : 0;
}

static void *counted(void *block)
{
    lc_allowance_count(counted_size(block));
    return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
    find_real();
    return counted(real.malloc(size));
}

void *calloc(size_t count, size_t size)
{
    find_real();
    return counted(real.calloc(count, size));
}

void *realloc(void *block, size_t size)
{
    find_real();
    int64_t before = counted_size(block);
    void *moved = real.realloc(block, size);
    if (moved || size == 0)
        lc_allowance_count(-before);
    return counted(moved);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    find_real();
    int failure = real.posix_memalign(block, alignment, size);
    if (!failure)
        counted(*block);
    return failure;
}

void free(void *block)
{
    find_real();
    lc_allowance_count(-counted_size(block));
    real.free(block);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
