// Root motion: a joint's travel over the ground, and its turn about the vertical, taken out of a
// clip. Both are measured in model space from the first frame, with the joint's ancestors at rest.
#pragma once

#include "base/geometry.h"
#include "pose/binding.h"

// A move of the model in its own space: a turn about Y, and a shift along X and Z.
typedef struct aki_stride {
    aki_quat turn;
    aki_vec shift;
} aki_stride;

#define AKI_NO_STRIDE ((aki_stride){{{0, 0, 0}, 1}, {0, 0, 0}})

// `first`, and then `second` from where that left the model.
static inline aki_stride aki_stride_then(aki_stride first, aki_stride second) {
    return (aki_stride){aki_compose(first.turn, second.turn),
                        aki_add(first.shift, aki_rotate(first.turn, second.shift))};
}

static inline aki_stride aki_stride_back(aki_stride stride) {
    aki_quat back = aki_inverse(stride.turn);
    return (aki_stride){back, aki_rotate(back, aki_times(stride.shift, -1))};
}

struct aki_ground {
    aki_frame parent;
    aki_frame to_parent;
    aki_vec start;
    aki_quat start_rotation;
    const aki_loose_channel *channels[AKI_SCALE]; // either may be NULL
};

// For a binding whose root's channels are loose, and in place.
void aki_ground_init(aki_ground *ground, const ak_binding *binding);

// From the clip's start to `time`.
aki_stride aki_stride_at(const ak_binding *binding, ak_time time);

// Turns a sampled value of the root into what is left of it in the pose.
void aki_take_out_stride(const aki_ground *ground, aki_property property, float value[4]);
