// What the kernels of a foot planter's step share. Include a lane type first.
#pragma once

#include "solve/lane_ground.h"
#include "solve/planter.h"

// What holds for all feet during one step.
typedef struct moment {
    const aki_planter_settings *settings;
    float seconds;
    float per_second; // 0 for a step of no length
    float change;     // the step's length in `plant_smoothing`s; infinite if nothing is eased

    test acts;  // the lane has a model, and it and its legs have a size
    test fresh; // there is no past to move smoothly from
    test is_mirrored;
    flat back;  // the model's Z
    lane speed; // of the model, along its floor
    lane hips;  // their level before the step
} moment;

// What a foot remembers from step to step.
typedef union foot_state {
    struct {
        flat animated; // where the clips had it
        lane lift;
        lane footing; // 1 over ground, and fading to 0 without

        lane holding;  // 1 once it has settled on a tread, until it is lifted
        flat foothold; // where it stands or will land
        flat aside;    // the way there from where the clips would put it down

        flat shift; // from the clips' place
        lane level; // of the ground that it follows
        lane lag;   // of a planted foot's level, behind its foothold's
        flat slope; // the gradient that it follows

        lane clearance; // by which it is raised out of the ground
    };
    lane numbers[AKI_FOOT_NUMBERS];
} foot_state;

_Static_assert(sizeof(foot_state) == sizeof(lane[AKI_FOOT_NUMBERS]), "its numbers are all of it");

// That, and what a step finds out about it.
typedef struct lane_foot {
    foot_state state;
    lane_probe probe;

    // In the clips.
    spot joint;
    flat to_hip; // from the joint
    lane below_hip;
    flat toe;      // from the joint to the tip of the sole
    lane lift;     // of the sole
    lane toe_lift; // of its tip
    lane spare;    // how far it could sink before either counts as planted
    lane airborne; // 0 for a planted foot, up to 1 for one that is left to the clips
    lane grip;     // how firmly the ground holds it, from 0 to 1

    test has_ground;
    spot under;
    lane landing;    // the level where it will next stand
    lane landing_in; // seconds; infinite unless it is on its way there
} lane_foot;

_Static_assert(sizeof(lane_foot) <= AKI_LANES_A_FOOT * AKI_WIDEST_LANE, "the scratch has room");

#define ENDLESS lane_splat(INFINITY)

// The part of a gap that an approach leaves after so many of its time constants. It is within 2e-3
// of the exponential, and 2e-5 for up to half of one.
static inline lane decay(lane time_constants) {
    lane x = time_constants * 0.5F;
    lane growth = (1.0F + x) + x * x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24)));
    return where(time_constants < 40.0F, 1.0F / (growth * growth), ZERO);
}

// The part of the way to its landing that a foot goes in this step.
static inline lane part_to_landing(const moment *now, const lane_foot *foot) {
    return now->seconds / (now->seconds + foot->landing_in);
}
