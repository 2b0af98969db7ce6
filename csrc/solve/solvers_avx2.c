#include "solve/solvers.h"

#ifdef __x86_64__
#include "pose/lanes_avx2.h"

#include "solve/ik_kernels.h"
#include "solve/planter_kernels.h"

const aki_solvers aki_avx2_solvers = {LANES, &aki_sse2_solvers, solve_ik, step_planters};
#endif
