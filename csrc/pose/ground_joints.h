// What a ground knows of its clip's joints: ground_create.c works it out, and ground.c reads it.
#pragma once

#include "pose/cubics.h"
#include "pose/ground.h"
#include "pose/heading.h"

// Up to two joints of the chain from the top of the skeleton to the root have strides of their own.
// The lower gives the model's travel. Holding the upper in place too keeps the two from drifting
// apart in the pose, where a blend or a mask would no longer cancel them.
typedef enum aki_carrier_index {
    AKI_UPPER_CARRIER, // the highest that moves, if that is not the lower
    AKI_LOWER_CARRIER, // the lowest that moves
    AKI_NO_CARRIER,
} aki_carrier_index;

enum {
    AKI_STRIDE_NUMBERS = 5
};

typedef struct aki_carrier {
    int32_t slot; // or -1
    aki_vec start;
    aki_quat start_rotation;
    aki_tumbles *tumbles; // may be NULL
} aki_carrier;

typedef struct aki_ground_joint {
    const ak_keys *keys[AKI_JOINT_PROPERTIES];  // NULL if the clip has none
    float first[AKI_JOINT_PROPERTIES][4];       // the value of its first key, or the rest pose's
    aki_cubics *in_place[AKI_JOINT_PROPERTIES]; // what the pose keeps of a held channel, or NULL
    aki_carrier_index held_by;                  // whose stride is out of it, here or further up
    bool varies[AKI_JOINT_PROPERTIES];          // in the clip
    bool holds[AKI_JOINT_PROPERTIES];           // the stride is taken out of this channel
    bool freezes[AKI_JOINT_PROPERTIES];         // which leaves only its first value
    bool in_chain;
} aki_ground_joint;

struct aki_ground {
    aki_object object;
    const ak_clip *clip; // the binding retains these two
    const ak_skeleton *skeleton;
    uint32_t joint_count;
    uint32_t axes;
    int32_t fixed_slot; // the lowest of the chain that never moves in the model, or -1
    aki_ground_parent fixed;
    aki_carrier carriers[AKI_NO_CARRIER];
    aki_cubics *strides; // of the lower: the turn's y and w, then the shift
    aki_stride lap;
    aki_ground_joint joints[]; // by slot
};

static inline int32_t aki_parent_slot(const aki_ground *ground, int32_t slot) {
    return ground->skeleton->slots[slot].parent;
}

static inline aki_carrier_index aki_holder_above(const aki_ground *ground, int32_t slot) {
    int32_t parent = aki_parent_slot(ground, slot);
    return parent >= 0 ? ground->joints[parent].held_by : AKI_NO_CARRIER;
}

// As aki_stride_at and aki_sample_in_place, from the clip's channels.
aki_stride aki_work_out_stride(const aki_ground *ground, ak_time time);
void aki_work_out_in_place(aki_ground_cursor *cursor, const aki_loose_channel *channel,
                           float value[4]);

// The first of these needs the carriers, and the second the strides. False when out of memory.
bool aki_fit_strides(const ak_allocator *allocator, aki_ground *ground);
bool aki_fit_held_channels(const ak_allocator *allocator, aki_ground *ground);

// Among the channels of one property, from a joint up; or else the clip's end.
ak_time aki_next_key_above(const aki_ground *ground, int32_t slot, aki_property property,
                           ak_time time);

// In the model, as the clip has it. Slot -1 is the model itself.
aki_joint_place aki_place_in_clip(const aki_ground *ground, int32_t slot, ak_time time);
aki_ground_parent aki_parent_in_clip(const aki_ground *ground, int32_t slot, ak_time time);
