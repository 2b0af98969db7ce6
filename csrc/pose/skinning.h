// Skinning matrices: each joint's model-space matrix times the inverse of its bind pose.
#pragma once

#include "base/geometry.h"
#include "pose/skeleton.h"

// Writes, for each joint, what its pivot's matrix is to be multiplied by. `inverse_binds` has 16
// floats a joint, or is NULL to bind in the rest pose, which takes `frames`, one a joint.
void aki_prepare_skinning(const ak_skeleton *skeleton, const float *inverse_binds,
                          ak_matrix_layout layout, aki_frame *frames, aki_matrix *factors);
