#include "solve/solvers.h"

#ifdef __x86_64__
#include "pose/lanes_avx512.h"

#include "solve/ik_kernels.h"
#include "solve/planter_kernels.h"

const aki_solvers aki_avx512_solvers = {LANES, &aki_avx2_solvers, solve_ik, step_planters};
#endif
