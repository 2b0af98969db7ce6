// How a pose lies in memory for the kernels.
//
// A skeleton gives each joint a slot, with parents before children. Sixteen slots make a block,
// which holds each component of its joints side by side, so that one register works on several
// joints.
#pragma once

#include "animkit/assets.h"

enum {
    AKI_BLOCK = 16,      // slots in a block, whatever the width of the registers
    AKI_COMPONENTS = 10, // floats in an ak_transform
};

typedef enum aki_property {
    AKI_TRANSLATION,
    AKI_ROTATION,
    AKI_SCALE,
    AKI_JOINT_PROPERTIES,
    AKI_OTHER_PROPERTY = AKI_JOINT_PROPERTIES,
} aki_property;

// A bit for each slot of a block.
typedef uint16_t aki_lane_bits;

// One block of a pose. A pointer to the first stands for the whole pose.
typedef struct aki_local_pose {
    float components[AKI_COMPONENTS][AKI_BLOCK]; // in the order of ak_transform
} aki_local_pose;

// A number for each property of each joint in a block.
typedef struct aki_block_weights {
    float of[AKI_JOINT_PROPERTIES][AKI_BLOCK];
} aki_block_weights;

static inline uint32_t aki_first_component(aki_property property) {
    return property == AKI_TRANSLATION ? 0 : property == AKI_ROTATION ? 3 : 7;
}

static inline uint32_t aki_property_width(aki_property property) {
    return property == AKI_ROTATION ? 4 : 3;
}

static inline void aki_read_slot(const aki_local_pose *pose, uint32_t slot, aki_property property,
                                 float *value) {
    uint32_t first = aki_first_component(property);
    for (uint32_t i = 0; i < aki_property_width(property); i++) {
        value[i] = pose[slot / AKI_BLOCK].components[first + i][slot % AKI_BLOCK];
    }
}

static inline void aki_write_slot(aki_local_pose *pose, uint32_t slot, aki_property property,
                                  const float *value) {
    uint32_t first = aki_first_component(property);
    for (uint32_t i = 0; i < aki_property_width(property); i++) {
        pose[slot / AKI_BLOCK].components[first + i][slot % AKI_BLOCK] = value[i];
    }
}

// Where the kernels leave four numbers of a slot, in floats, when they transpose four of a block's
// components. It is the order that takes the fewest shuffles.
static inline uint32_t aki_quad_place(uint32_t at) {
    return at % 4 * AKI_BLOCK + at / 4 * 4;
}
