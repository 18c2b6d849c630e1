#include "library/engines/shared/kernels.h"
#include "library/os/caseless.h"

#include <stdlib.h>

const glc_kernels *glc_kernels_four_wide(void) {
#ifdef GLC_HAVE_X86_KERNELS
    return &glc_kernels_sse;
#elif defined(GLC_HAVE_NEON_KERNELS)
    return &glc_kernels_neon;
#else
    return &glc_kernels_scalar;
#endif
}

glc_status glc_kernels_choose(glc_context *ctx, const glc_kernels **out) {
    const struct {
        const char *key;
        const glc_kernels *kernels;
        bool usable;
    } widest_first[] = {
#ifdef GLC_HAVE_X86_KERNELS
        {"avx512", &glc_kernels_avx512_vnni, GLC_CPU_SUPPORTS("avx512vnni")},
        {"avx512", &glc_kernels_avx512, GLC_CPU_SUPPORTS("avx512f")},
        {"avx2", &glc_kernels_avx2, GLC_CPU_SUPPORTS("avx2") && GLC_CPU_SUPPORTS("fma")},
        {"sse", &glc_kernels_sse, true},
#elif defined(GLC_HAVE_NEON_KERNELS)
        {"neon", &glc_kernels_neon, true},
#endif
        {"scalar", &glc_kernels_scalar, true},
    };
    const char *wanted = getenv("GLC_ISA");
    if (!wanted) wanted = "";
    for (size_t i = 0; i < GLC_COUNT(widest_first); i++)
        if (widest_first[i].usable &&
            (!*wanted || glc_strcasecmp(wanted, widest_first[i].key) == 0)) {
            *out = widest_first[i].kernels;
            return GLC_OK;
        }
    return glc_fail(
        ctx, GLC_ERR_UNSUPPORTED,
        "GLC_ISA is \"%.40s\", which this processor cannot run; unset it, or name one of "
        "scalar, sse, avx2, avx512 and neon that it has",
        wanted);
}
