#include "solve/solvers.h"

#include <string.h>

const aki_solvers *aki_solvers_for(const aki_kernels *kernels) {
#ifdef __x86_64__
    return strcmp(kernels->name, "scalar") == 0 ? &aki_scalar_solvers
           : strcmp(kernels->name, "sse2") == 0 ? &aki_sse2_solvers
           : strcmp(kernels->name, "avx2") == 0 ? &aki_avx2_solvers
                                                : &aki_avx512_solvers;
#elif defined(__aarch64__)
    return strcmp(kernels->name, "scalar") == 0 ? &aki_scalar_solvers : &aki_neon_solvers;
#else
    (void)kernels;
    return &aki_scalar_solvers;
#endif
}
