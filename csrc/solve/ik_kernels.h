// The IK kernel. Include a lane type first.
#pragma once

#include "solve/aim_kernels.h"
#include "solve/limb_kernels.h"

// Flattened, since a call would pass its lanes through memory.
__attribute__((flatten)) static aki_ik_report solve_ik(const ak_skeleton *skeleton,
                                                       const aki_ik_task *const tasks[],
                                                       uint32_t count, void *scratch) {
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
        const aki_ik_task *task = tasks[i < count ? i : count - 1];
        batch.goals[i] = &task->goal;
        batch.setups[i] = task->goal.setup;
        batch.poses[i] = task->pose;
    }
    return batch.setup->type == AK_IK_LOOK_AT
               ? solve_looks(&batch, aki_at(scratch, aki_ik_joint_list_size(skeleton)))
               : solve_limbs(&batch);
}
