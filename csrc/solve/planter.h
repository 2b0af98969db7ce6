// What the parts of the foot planter share. foot_planter.c makes one and planter_pose.c applies it.
// planter_kernels.h steps it, moving each foot with foot_kernels.h and the hips with
// hips_kernels.h.
#pragma once

#include "solve/ground_probe.h"
#include "solve/legs.h"
#include "solve/solvers.h"

typedef struct aki_planter_settings {
    double floor;
    float ray_height;
    float max_drop;
    float planted_height;
    float airborne_height;
    float look_ahead;
    float plant_smoothing;
    float height_rate;
    float steepest; // the gradient of `max_tilt`
    float max_shift;
    int32_t hips; // -1 for none
} aki_planter_settings;

// A foot in the rest pose.
typedef struct aki_foot_shape {
    double height; // of its joint, in model space
    aki_vec toe;   // the tip of the sole, in the joint's own space; zero for a point
} aki_foot_shape;

typedef struct aki_planter {
    ak_modifier modifier;
    aki_ground ground;
    aki_planter_settings settings;
    aki_foot_shape shapes[];
} aki_planter;

#define AKI_FOOT_NUMBERS 16

// A planter's state starts with all that a pose reads, each in the space of its joint's parent. Its
// memory follows.
typedef struct aki_planter_outcome {
    float shift[4];   // of the hips; the last is 0
    float tilts[][4]; // of each sole
} aki_planter_outcome;

typedef struct aki_planter_memory {
    aki_vec origin;                 // of the floor
    float up[3];                    // the floor's; zero before the first step
    float axis[3];                  // its first, which goes along as it tilts
    float climb;                    // the model's speed upward
    float hips;                     // their level
    float feet[][AKI_FOOT_NUMBERS]; // each a foot_state; see planter_lanes.h
} aki_planter_memory;

// A step's scratch has so many lanes for the model's frame and each joint's, then for each foot.
enum {
    AKI_LANES_A_FOOT = 42,
    AKI_LANES_A_FRAME = 12,
};

void aki_planter_apply(const ak_modifier *modifier, const aki_modifier_input *input);
