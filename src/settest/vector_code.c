#include "settest/vector_code.h"

const LcVectorCode *const *lc_vector_codes(void)
{
#ifdef __x86_64__
    static const LcVectorCode *const codes[] = {&lc_avx512_vnni_code, &lc_avx2_code,
                                                &lc_portable_code, NULL};
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return codes + 2;
    bool has_vnni = __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return has_vnni ? codes : codes + 1;
#else
    static const LcVectorCode *const codes[] = {&lc_portable_code, NULL};
    return codes;
#endif
}

const LcVectorCode *lc_vector_code(void)
{
    const char *wanted = g_getenv("LOCINET_ISA");
    const LcVectorCode *const *code = lc_vector_codes();
    while (wanted && *wanted && *code && !g_str_equal((*code)->name, wanted))
        code++;
    return *code;
}
