// Root motion: a joint's travel, and its turn about the vertical, taken out of a clip. Both are
// measured in model space from the first frame, through whatever the clip does to its ancestors.
#pragma once

#include "pose/binding.h"
#include "pose/stride.h"

// Beside the ak_axis bits of `axes`: the turn stays in the pose.
#define AKI_KEEPS_TURN 8U

// An object, which the clip and the skeleton must outlive. NULL when out of memory.
aki_ground *aki_ground_create(const ak_allocator *allocator, const ak_clip *clip,
                              const ak_skeleton *skeleton, int32_t root, uint32_t axes);

// The joint whose weight in a blend is the travel's: the root, unless only ancestors move it. -1 if
// nothing does.
int32_t aki_travelling_slot(const aki_ground *ground);

// From the clip's start to `time`.
aki_stride aki_stride_at(const aki_ground *ground, ak_time time);

// From its start to its end.
aki_stride aki_lap_stride(const aki_ground *ground);

// Whether travel is taken out of a channel as it is sampled, so that it must be loose.
bool aki_ground_holds(const aki_ground *ground, uint32_t slot, aki_property property);

// Whether a channel is nothing but travel, so that the pose keeps its first key.
bool aki_ground_freezes(const aki_ground *ground, uint32_t slot, aki_property property);

// Where a joint is in the model.
typedef struct aki_joint_place {
    aki_frame frame;
    aki_vec mirror; // 1 or -1 along each of its axes, applied before the frame's rotation
} aki_joint_place;

typedef struct aki_ground_parent {
    aki_joint_place place;
    aki_frame inverse;
} aki_ground_parent;

// A ground at one time. Nothing is worked out until a channel needs it.
typedef struct aki_ground_cursor {
    const aki_ground *ground;
    ak_time time;
    int32_t slot; // that the rest is for, or -1
    aki_stride strides[3];
    aki_ground_parent moving; // its parent, unless that never moves
    aki_stride back;          // takes it from where the clip has it to where the pose does
    aki_quat turn_back;       // that turn, in its parent's space
} aki_ground_cursor;

static inline void aki_ground_seek(const aki_ground *ground, ak_time time,
                                   aki_ground_cursor *cursor) {
    cursor->ground = ground;
    cursor->time = time;
    cursor->slot = -1;
}

// What is left of a held channel in the pose.
void aki_sample_in_place(aki_ground_cursor *cursor, const aki_loose_channel *channel,
                         float value[4]);
