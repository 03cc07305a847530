#include "base/isa.h"

#include <glib.h>

const char *isa_name(Isa isa)
{
    static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

bool isa_is_supported(Isa isa)
{
#ifdef __x86_64__
    if (isa == ISA_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    if (isa == ISA_AVX512)
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#endif
    return isa == ISA_BASELINE;
}

static Isa choose(void)
{
    Isa best = ISA_BASELINE;
    for (Isa isa = ISA_BASELINE; isa < ISA_COUNT && isa_is_supported(isa); isa++) {
        best = isa;
        if (g_strcmp0(g_getenv("RIBTIDE_ISA"), isa_name(isa)) == 0)
            break;
    }
    return best;
}

Isa isa_current(void)
{
    static gsize chosen_plus_one;
    if (g_once_init_enter(&chosen_plus_one))
        g_once_init_leave(&chosen_plus_one, choose() + 1);
    return (Isa)(chosen_plus_one - 1);
}
