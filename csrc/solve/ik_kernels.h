// The IK kernel. Include a lane type first.
#pragma once

#include "solve/aim_kernels.h"
#include "solve/limb_kernels.h"

// Flattened, since a call would pass its lanes through memory.
__attribute__((flatten)) static void
solve_ik(const ak_skeleton *skeleton, aki_ik_task *const tasks[], uint32_t count, void *scratch) {
    uint32_t *ancestors = scratch;
    lane_tasks batch;
    batch.skeleton = skeleton;
    batch.setup = tasks[0]->goal.setup;
    batch.ancestors = ancestors;
    batch.ancestor_count = 0;
    for (int32_t joint = skeleton->parents[batch.setup->root]; joint >= 0;
         joint = skeleton->parents[joint]) {
        ancestors[batch.ancestor_count++] = (uint32_t)joint;
    }
    batch.count = count;
    for (uint32_t i = 0; i < LANES; i++) {
        batch.tasks[i] = tasks[i < count ? i : count - 1];
        batch.goals[i] = &batch.tasks[i]->goal;
        batch.setups[i] = batch.tasks[i]->goal.setup;
        batch.poses[i] = batch.tasks[i]->pose;
    }
    if (batch.setup->type == AK_IK_LOOK_AT) {
        solve_looks(&batch, aki_at(scratch, aki_ik_joint_list_size(skeleton)));
    } else {
        solve_limbs(&batch);
    }
}
