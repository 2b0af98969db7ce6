// Where legs are in a pose, worked out in floats as the pose is. Include a lane type first.
#pragma once

#include "solve/lane_poses.h"
#include "solve/modifier.h"

typedef struct leg_frames {
    const ak_skeleton *skeleton;
    frame *frames; // by slot, after one for the model
} leg_frames;

// Given the model's frame, finds those of the slots in a mask, which must include their ancestors.
// Floats would lose a place in a large world, so the model should be near the origin.
static inline void place_legs(leg_frames legs, aki_local_pose *const poses[LANES],
                              const float *mask) {
    pose_reader reader;
    begin_reading(&reader, poses);
    for (uint32_t slot = 0; slot < legs.skeleton->joint_count; slot++) {
        if (mask[slot] > 0) {
            transform joint = read_slot(&reader, slot);
            frame local = frame_of(&joint);
            legs.frames[1 + slot] =
                frame_out(&legs.frames[1 + legs.skeleton->slots[slot].parent], &local);
        }
    }
}

static inline const frame *frame_at(leg_frames legs, uint32_t joint) {
    return &legs.frames[1 + legs.skeleton->slot_of[joint]];
}

static inline const frame *frame_above(leg_frames legs, uint32_t joint) {
    return &legs.frames[1 + legs.skeleton->slots[legs.skeleton->slot_of[joint]].parent];
}

// Along its bones.
static inline lane length_of_leg(leg_frames legs, const aki_limb *limb) {
    lane length = ZERO;
    for (uint32_t joint = limb->effector; joint != limb->root;
         joint = (uint32_t)legs.skeleton->parents[joint]) {
        length +=
            length_of(sub(frame_above(legs, joint)->position, frame_at(legs, joint)->position));
    }
    return length;
}
