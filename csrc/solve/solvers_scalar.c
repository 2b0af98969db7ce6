#include "solve/solvers.h"

#include "pose/lanes_scalar.h"

#include "solve/ik_kernels.h"
#include "solve/planter_kernels.h"

const aki_solvers aki_scalar_solvers = {LANES, NULL, solve_ik, step_planters};
