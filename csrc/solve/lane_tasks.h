// Between goals and poses, which are one to a character, and lanes. Include a lane type first.
#pragma once

#include "base/memory.h"
#include "solve/ik_kernel.h"
#include "solve/lane_poses.h"

// Spare lanes repeat the last task.
typedef struct lane_tasks {
    const ak_skeleton *skeleton;
    const aki_ik_setup *setup; // the first lane's
    uint32_t count;
    const void *goals[LANES], *setups[LANES];
    aki_local_pose *poses[LANES];
    const uint32_t *ancestors; // of the chain's root, from its parent up
    uint32_t ancestor_count;
} lane_tasks;

// `offset` is that of a double in each record.
static inline lane gather_number(const void *const records[LANES], size_t offset) {
    float numbers[LANES];
    for (int i = 0; i < LANES; i++) {
        numbers[i] = (float)((const double *)records[i])[offset / sizeof(double)];
    }
    return lane_load(numbers);
}

static inline vec gather_vec(const void *const records[LANES], size_t offset) {
    return (vec){gather_number(records, offset + offsetof(aki_vec, x)),
                 gather_number(records, offset + offsetof(aki_vec, y)),
                 gather_number(records, offset + offsetof(aki_vec, z))};
}

// Returns the goals' positions.
static inline vec gather_goals(const lane_tasks *batch, lane *weight) {
    four_floats fours[LANES];
    for (int i = 0; i < LANES; i++) {
        const aki_ik_goal *goal = batch->goals[i];
        four_doubles numbers = {goal->position.x, goal->position.y, goal->position.z, goal->weight};
        fours[i] = __builtin_convertvector(numbers, four_floats);
    }
    lane numbers[4];
    spread_fours(fours, numbers);
    *weight = numbers[3];
    return (vec){numbers[0], numbers[1], numbers[2]};
}

// The goal's weight, or 0 without a pole.
static inline lane gather_pole_weight(const lane_tasks *batch) {
    float weights[LANES];
    for (int i = 0; i < LANES; i++) {
        const aki_ik_goal *goal = batch->goals[i];
        weights[i] = goal->has_pole ? (float)goal->weight : 0;
    }
    return lane_load(weights);
}

#define GOAL_NUMBER(batch, field) gather_number((batch)->goals, offsetof(aki_ik_goal, field))
#define GOAL_VEC(batch, field) gather_vec((batch)->goals, offsetof(aki_ik_goal, field))
#define SETUP_NUMBER(batch, field) gather_number((batch)->setups, offsetof(aki_ik_setup, field))
#define SETUP_VEC(batch, field) gather_vec((batch)->setups, offsetof(aki_ik_setup, field))

static inline transform read_joint(const lane_tasks *batch, pose_reader *reader, uint32_t joint) {
    return read_slot(reader, batch->skeleton->slot_of[joint]);
}

// Writes a nearly unit rotation where `wanted` holds. No solver can spoil a pose: the others, such
// as those that are not finite, are left out.
static inline void scatter_rotation(const lane_tasks *batch, lane_joint joint, quat rotation,
                                    test wanted) {
    lane squared = squared_norm(rotation);
    lane factor = 1.5F - 0.5F * squared; // one step of Newton's method
    uint32_t written = lanes_of(wanted & (magnitude(squared - 1.0F) < 1e-2F));
    float numbers[4][LANES];
    lane_store(numbers[0], x_of(rotation.v) * factor);
    lane_store(numbers[1], y_of(rotation.v) * factor);
    lane_store(numbers[2], z_of(rotation.v) * factor);
    lane_store(numbers[3], rotation.w * factor);
    size_t first = aki_first_component(AKI_ROTATION);
    for (uint32_t i = 0; i < batch->count; i++) {
        for (size_t part = 0; part < 4 && (written >> i & 1U) != 0; part++) {
            joint.first[i][(first + part) * AKI_BLOCK] = numbers[part][i];
        }
    }
}
