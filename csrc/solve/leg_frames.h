// Where spider legs are in a pose, worked out in floats as the pose is.
#pragma once

#include "solve/modifier.h"

// It has arithmetic lane by lane, as the kernels' lanes do.
typedef float aki_four __attribute__((vector_size(4 * sizeof(float))));

// An aki_frame without its rotation. The last lane of each is spare.
typedef struct aki_leg_frame {
    aki_four axes[3];
    aki_four position;
} aki_leg_frame;

static inline aki_four aki_four_from(aki_vec v) {
    return (aki_four){(float)v.x, (float)v.y, (float)v.z, 0};
}

static inline aki_vec aki_first_three(aki_four numbers) {
    return (aki_vec){numbers[0], numbers[1], numbers[2]};
}

static inline aki_four aki_leg_vector_out(const aki_leg_frame *frame, float x, float y, float z) {
    return frame->axes[0] * x + frame->axes[1] * y + frame->axes[2] * z;
}

// Frames go by slot, after one for the model.
static inline size_t aki_leg_frames_size(const ak_skeleton *skeleton) {
    return (1 + (size_t)skeleton->joint_count) * sizeof(aki_leg_frame);
}

// Joint -1 is the model.
static inline const aki_leg_frame *aki_leg_frame_of(const ak_skeleton *skeleton,
                                                    const aki_leg_frame *frames, int32_t joint) {
    return &frames[joint >= 0 ? 1 + skeleton->slot_of[joint] : 0];
}

// Given the model's frame, finds those of the slots in a mask, which must include their ancestors.
// Floats would lose a place in a large world, so the model should be near the origin.
void aki_find_leg_frames(aki_posture posture, const float *mask, aki_leg_frame *frames);

// A leg as the clips have it.
typedef struct aki_leg_shape {
    aki_vec root;
    aki_vec foot;
    double length; // along its bones
} aki_leg_shape;

static inline aki_leg_shape aki_measure_leg(const ak_skeleton *skeleton,
                                            const aki_leg_frame *frames, aki_limb limb) {
    aki_vec foot =
        aki_first_three(aki_leg_frame_of(skeleton, frames, (int32_t)limb.effector)->position);
    aki_leg_shape shape = {foot, foot, 0};
    for (int32_t joint = (int32_t)limb.effector; joint != (int32_t)limb.root;) {
        joint = skeleton->parents[joint];
        aki_vec above = aki_first_three(aki_leg_frame_of(skeleton, frames, joint)->position);
        shape.length += aki_length(aki_sub(above, shape.root));
        shape.root = above;
    }
    return shape;
}
