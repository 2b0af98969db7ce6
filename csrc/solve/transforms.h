// Local poses that a caller hands in, as one ak_transform for each joint.
#pragma once

#include "pose/mixer.h"

bool aki_check_poses(ak_error *error, const ak_skeleton *skeleton, const ak_transform *poses,
                     size_t count);

// Lays a checked pose out for the kernels, with unit rotations.
void aki_from_transforms(const ak_skeleton *skeleton, const ak_transform *joints,
                         aki_local_pose *pose);
