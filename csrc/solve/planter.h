// What the parts of the foot planter share. foot_planter.c makes one and planter_pose.c applies it.
// planter_step.c steps it, moving each foot with planter_foot.c and the hips with planter_hips.c.
#pragma once

#include "solve/ground_probe.h"
#include "solve/legs.h"

typedef struct aki_planter_settings {
    double floor;
    double ray_height;
    double max_drop;
    double planted_height;
    double airborne_height;
    double look_ahead;
    double plant_smoothing;
    double height_rate;
    double max_tilt;
    double max_shift;
    int64_t hips; // -1 for none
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
    double steepest; // the gradient of `max_tilt`
    aki_foot_shape shapes[];
} aki_planter;

// Points, ways and levels are as in ground_probe.h.
typedef struct aki_foot_state {
    aki_flat animated; // where the clips had it
    double lift;
    double footing; // 1 over ground, and fading to 0 without

    double holding;    // 1 once it has settled on a tread, until it is lifted
    aki_flat foothold; // where it stands or will land
    aki_flat aside;    // the way there from where the clips would put it down

    aki_flat shift; // from the clips' place
    double level;   // of the ground that it follows
    double lag;     // of a planted foot's level, behind its foothold's
    aki_flat slope; // the gradient that it follows

    double clearance; // by which it is raised out of the ground
} aki_foot_state;

typedef struct aki_planter_memory {
    aki_vec origin; // of the floor
    float up[3];    // the floor's; zero before the first step
    float axis[3];  // its first, which goes along as it tilts
    double climb;   // the model's speed upward
    double hips;    // their level
    aki_foot_state feet[];
} aki_planter_memory;

// A planter's state starts with all that a pose reads, each in the space of its joint's parent. Its
// memory follows.
typedef struct aki_planter_outcome {
    float shift[3];   // of the hips
    float tilts[][3]; // of each sole: the axis, times the tangent of half the angle
} aki_planter_outcome;

// What holds for all feet during one step.
typedef struct aki_planter_moment {
    const aki_planter *planter;
    aki_floor floor;
    const aki_leg_frame *frames; // on the floor, with levels along Y; the first is the model's
    double scale;                // of the model, upward
    bool is_mirrored;
    double seconds;
    double speed; // of the model, along its floor
    double hips;  // their level before the step
    bool fresh;   // there is no past to move smoothly from
} aki_planter_moment;

// What a step finds out about one foot.
typedef struct aki_foot {
    aki_probe probe;

    // In the clips.
    aki_spot joint;
    aki_flat to_hip; // from the joint
    double below_hip;
    aki_flat toe;    // from the joint to the tip of the sole
    double lift;     // of the sole
    double toe_lift; // of its tip
    double spare;    // how far it could sink before either counts as planted
    double airborne; // 0 for a planted foot, up to 1 for one that is left to the clips

    bool has_ground;
    aki_spot under;
    double landing;    // the level where it will next stand
    double landing_in; // seconds; infinite unless it is on its way there
    aki_flat tilt;     // the gradient that its sole takes
} aki_foot;

// A step's scratch has the limbs' goals, then the feet, then the frames.
static inline size_t aki_planter_frames_start(size_t feet) {
    size_t size = feet * (sizeof(aki_limb_goal) + sizeof(aki_foot));
    return (size + sizeof(aki_leg_frame) - 1) / sizeof(aki_leg_frame) * sizeof(aki_leg_frame);
}

// The part of a gap that an approach leaves after so many of its time constants. It is within 2e-3
// of the exponential, and 2e-5 for up to half of one.
static inline double aki_decay(double time_constants) {
    double x = time_constants / 2;
    double growth = (1 + x) + x * x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24)));
    return time_constants < 40 ? 1 / (growth * growth) : 0;
}

// How firmly the ground holds a foot, from 0 to 1.
static inline double aki_foot_grip(const aki_foot *foot) {
    double t = 1 - foot->airborne;
    return t * t * (3 - 2 * t);
}

static inline void aki_keep_floats(aki_vec v, float kept[3]) {
    kept[0] = (float)v.x;
    kept[1] = (float)v.y;
    kept[2] = (float)v.z;
}

static inline double aki_between(double from, double to, double part) {
    return from + (to - from) * part;
}

static inline double aki_lower(double a, double b) {
    return a < b ? a : b;
}

static inline double aki_higher(double a, double b) {
    return a > b ? a : b;
}

void aki_planter_apply(const ak_modifier *modifier, const aki_modifier_input *input);
void aki_planter_step(const ak_modifier *modifier, const aki_modifier_input *input);

// Fills `foot` from `has_ground` on, and moves the state up to `slope`.
void aki_follow_ground(const aki_planter_moment *now, aki_foot_state *state, aki_foot *foot);

// The hips' new level.
double aki_move_hips(const aki_planter_moment *now, const aki_planter_memory *state,
                     const aki_foot *feet);

// Sets `tilt`, the rest of the state, and where its joint must go.
void aki_place_foot(const aki_planter_moment *now, aki_foot_state *state, aki_foot *foot,
                    double hips, aki_limb_goal *goal);

void aki_keep_outcome(const aki_planter_moment *now, double hips, const aki_foot *feet,
                      aki_planter_outcome *outcome);
