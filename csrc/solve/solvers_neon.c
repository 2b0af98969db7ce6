#include "solve/solvers.h"

#ifdef __aarch64__
#include "pose/lanes_neon.h"

#include "solve/ik_kernels.h"
#include "solve/planter_kernels.h"

const aki_solvers aki_neon_solvers = {LANES, &aki_scalar_solvers, solve_ik, step_planters};
#endif
