/* libFuzzer's entry point. $FUZZ_TARGET names the target; fuzz.sh builds and runs it. */
#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const FuzzTarget *target = FUZZ_TARGETS;
    while (target->name && g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) != 0)
        target++;
    g_assert_nonnull(target->name);
    fuzz_run(target, bytes, size);
    return 0;
}
