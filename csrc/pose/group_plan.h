// A group of a binding in the making: its channels, and their values as a binding stores them.
#pragma once

#include "base/bits.h"
#include "pose/binding.h"

typedef struct aki_group_plan {
    const ak_clip *clip;
    const ak_skeleton *skeleton;
    uint32_t block;
    aki_property property;
    const ak_keys *keys[AKI_BLOCK]; // NULL in a lane without a channel

    // A constant that adds nothing to the rest pose is in none of these.
    aki_lane_bits moving;
    aki_lane_bits constant;
    aki_lane_bits loose;

    aki_group_kind kind;
    uint32_t place; // as in an aki_group
    uint32_t eased;
    uint32_t stride;
} aki_group_plan;

static inline bool aki_is_empty(const aki_group_plan *plan) {
    return (plan->moving | plan->constant) == 0;
}

static inline aki_loose_channel aki_planned_channel(const aki_group_plan *plan, uint32_t at) {
    return (aki_loose_channel){plan->keys[at], plan->block * AKI_BLOCK + at, plan->property};
}

// A difference from the rest pose, or a unit quaternion. Two keys at one time differ, so a key is
// read by its index.
void aki_packed_value(const aki_group_plan *plan, uint32_t lane, ak_time time, float value[4]);
void aki_packed_key(const aki_group_plan *plan, uint32_t lane, uint32_t key, float value[4]);

// Before either is stored, but after it is aligned: a trace of a component may be all that says
// which way a half turn goes.
void aki_flush_packed(const aki_group_plan *plan, float value[4]);

// Likewise for aki_spline_between, except that quaternions keep their lengths.
aki_spline aki_packed_spline(const aki_group_plan *plan, uint32_t lane, ak_time start, ak_time end);

// Negates `next` if that brings it to the side of `rotation`. Returns their dot product's gap to 1.
double aki_align_rotation(const float rotation[4], float next[4]);

// The fewest terms of the slerp series that do for such a gap.
uint32_t aki_count_slerp_terms(const ak_clip *clip, double gap, bool is_eased);
