// A humanoid, posed in a space that all share: +X is its left, +Y is up and +Z is forward.
//
// Rest poses differ, so a joint's turn is measured from its place in a T pose, with the palms down
// and the feet flat. Equal turns then look alike on any two figures.
#pragma once

#include "animkit/retarget.h"
#include "pose/skeleton.h"

#define AKI_UP ((aki_vec){0, 1, 0})

// What to add to a left role for the right one.
enum {
    AKI_LEG_ROLES = AK_BONE_RIGHT_UPPER_LEG - AK_BONE_LEFT_UPPER_LEG,
    AKI_ARM_ROLES = AK_BONE_RIGHT_SHOULDER - AK_BONE_LEFT_SHOULDER,
};

// A joint's orientation is `flip`, then its frame's rotation, so that it may be mirrored.
typedef struct aki_figure_joint {
    aki_frame frame;
    aki_vec flip;       // 1 or -1 for each axis
    aki_frame rest;     // `frame` at rest
    aki_quat to_t_pose; // from there
    int32_t role;       // or -1
} aki_figure_joint;

typedef struct aki_figure_leg {
    int32_t thigh, shin, foot; // without a foot, `foot` is the last of the others
    aki_vec ankle;             // in the space of `foot`
    aki_vec toe;               // from the ankle, in the T pose
} aki_figure_leg;

typedef struct aki_figure {
    const ak_skeleton *skeleton;
    const int32_t *roles;
    aki_figure_joint model; // the parent of the roots
    aki_figure_joint *joints;
    ak_transform *pose;
    aki_figure_leg legs[2];
    double leg_length; // 0 without two legs
    double floor;      // the height of an ankle that stands on it
    bool grounded;     // at rest it stands on the model's origin plane
} aki_figure;

// Leaves it at rest. `joints` and `pose` have room for each joint.
void aki_figure_init(aki_figure *figure, const ak_humanoid *humanoid, aki_figure_joint *joints,
                     ak_transform *pose);

// Work out frames from `pose`: one joint's from its parent's, or all.
void aki_figure_place(aki_figure *figure, int32_t joint);
void aki_figure_place_all(aki_figure *figure);

// Turns the whole space, for the frames that are worked out from now on.
void aki_figure_tilt(aki_figure *figure, aki_quat turn);

// A joint's turn from the T pose. The setters write `pose` and that joint's frame.
aki_quat aki_figure_turn(const aki_figure *figure, int32_t joint);
void aki_figure_set_turn(aki_figure *figure, int32_t joint, aki_quat turn);
void aki_figure_set_position(aki_figure *figure, int32_t joint, aki_vec position);

static inline aki_vec aki_figure_at(const aki_figure *figure, int32_t joint) {
    return figure->joints[joint].frame.position;
}

aki_vec aki_figure_pelvis(const aki_figure *figure); // between the thighs, or else the hips
aki_vec aki_figure_ankle(const aki_figure *figure, int side);
double aki_figure_lift(const aki_figure *figure, int side); // of the heel or toe, off the floor

// The way that a limb's bone points in the T pose.
aki_vec aki_role_axis(int role);

// Whether `joint` is `ancestor` or is below it.
bool aki_figure_carries(const aki_figure *figure, int32_t ancestor, int32_t joint);
