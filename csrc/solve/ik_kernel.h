// What IK does in lanes: every look-at, and limbs of two bones.
#pragma once

#include "solve/solvers.h"

// Scratch for each joint of a look-at's chain.
#define AKI_IK_LINK_SIZE (26 * AKI_WIDEST_LANE)

static inline bool aki_ik_has_kernel(const aki_ik_setup *setup) {
    return setup->type == AK_IK_LOOK_AT ||
           (aki_ik_moves_effector(setup->type) && setup->joint_count == 3);
}

// The scratch starts with this much for a list of joints.
static inline size_t aki_ik_joint_list_size(const ak_skeleton *skeleton) {
    return (skeleton->joint_count * sizeof(uint32_t) + 63) / 64 * 64;
}
