/* Keeps OpenBLAS from starting threads, since the pool's workers are all that we want.
 *
 * While it is loaded, before main(), OpenBLAS starts a thread for each core that the process may
 * use. Each spins for a tenth of a second and counts against a limit on threads, and setenv() comes
 * too late to stop that. So the process keeps to one core until the libraries are loaded.
 *
 * Nothing calls into this file, so it is compiled into each program and not into the library. */
#include <sched.h>
#include <stdbool.h>

static cpu_set_t allowed;
static bool is_narrowed;

static void narrow(void)
{
    int core = sched_getcpu();
    if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)core, &one);
    is_narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((section(".preinit_array"), used)) static void (*before_libraries)(void) = narrow;

/* A program's constructors run after those of its libraries. */
__attribute__((constructor)) static void widen(void)
{
    if (is_narrowed)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
