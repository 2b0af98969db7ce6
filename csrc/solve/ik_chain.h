// The joints from a goal's root to its effector, for the solvers in double precision.
//
// They work in the space of the root's parent. Bones are rigid there however the ancestors are
// scaled, sheared or mirrored, and a point or a line on target there is on target in model space.
#pragma once

#include "solve/ik.h"
#include "solve/ik_limb.h"

typedef struct aki_ik_link {
    uint32_t joint;
    aki_quat animated; // its local rotation before the solve
    aki_frame frame;   // as of the last aki_ik_chain_place
} aki_ik_link;

typedef struct aki_ik_chain {
    aki_posture posture;
    const aki_ik_goal *goal;
    aki_vec target; // the goal's, in the chain's space
    aki_vec pole;
    uint32_t count;
    aki_ik_link *links; // root first
    // Working memory, with room for one more than `count`.
    aki_vec *points;
    aki_ik_bone *bones;
} aki_ik_chain;

// False when a scale of zero has flattened the chain's space.
bool aki_ik_chain_open(aki_ik_chain *chain, aki_posture posture, const aki_ik_goal *goal,
                       void *scratch);

// These work out the frames again, from the pose.
void aki_ik_chain_place_part(aki_ik_chain *chain, uint32_t first, uint32_t end);

static inline void aki_ik_chain_place(aki_ik_chain *chain) {
    aki_ik_chain_place_part(chain, 0, chain->count);
}

// The direction, inside a frame, of an axis of rotation. A mirror reverses it.
static inline aki_vec aki_axis_in(const aki_frame *frame, aki_vec axis) {
    const aki_vec *axes = frame->axes;
    aki_vec inside = {aki_dot(axes[0], axis), aki_dot(axes[1], axis), aki_dot(axes[2], axis)};
    bool mirrored = aki_dot(axes[0], aki_cross(axes[1], axes[2])) < 0;
    return mirrored ? aki_times(inside, -1) : inside;
}

// Turns a joint about itself. `turn` is in the chain's space, as the frames stand.
static inline void aki_ik_chain_turn(const aki_ik_chain *chain, uint32_t link, aki_quat turn) {
    if (link > 0) {
        aki_vec axis = aki_axis_in(&chain->links[link - 1].frame, turn.v);
        double squared = aki_dot(axis, axis);
        if (squared == 0) {
            return;
        }
        turn.v = aki_times(axis, sqrt(aki_dot(turn.v, turn.v) / squared));
    }
    uint32_t joint = chain->links[link].joint;
    aki_set_joint_rotation(chain->posture, joint,
                           aki_compose(turn, aki_joint_rotation(chain->posture, joint)));
}

// The hinge of `count` joints at rest, in the first one's own space. `points` has room for as many.
aki_ik_hinge aki_ik_rest_hinge(const ak_skeleton *skeleton, const aki_ik_setup *setup,
                               const aki_ik_link *links, uint32_t count, aki_vec *points);

// Returns true when singular.
bool aki_ik_reach(aki_ik_chain *chain);

// The rotation of the offset effector in model space, as orientation.h defines it.
aki_quat aki_ik_orientation(aki_posture posture, const aki_ik_goal *goal);

// Takes that rotation a part of the way to `wanted`, in equal turns of the joints from `root` down.
void aki_ik_orient(aki_posture posture, const aki_ik_goal *goal, uint32_t root, aki_quat wanted,
                   double part);
