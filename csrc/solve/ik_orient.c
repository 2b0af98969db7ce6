// Goals with a rotation.
#include "solve/ik_chain.h"

// The same turn, seen through the mirrors in a scale.
static aki_quat through_mirrors(aki_quat turn, aki_vec scale) {
    bool x = scale.x < 0;
    bool y = scale.y < 0;
    bool z = scale.z < 0;
    aki_vec v = turn.v;
    return (aki_quat){{y != z ? -v.x : v.x, z != x ? -v.y : v.y, x != y ? -v.z : v.z}, turn.w};
}

// `mirrors` gets -1 for each of the effector's axes that ends up reversed.
static aki_quat orientation(aki_posture posture, const aki_ik_goal *goal, aki_vec *mirrors) {
    aki_quat rotation = goal->effector_turn;
    *mirrors = (aki_vec){1, 1, 1};
    for (int32_t at = (int32_t)goal->effector; at >= 0; at = posture.skeleton->parents[at]) {
        aki_vec scale = aki_joint_vector(posture, (uint32_t)at, AKI_SCALE);
        rotation = aki_compose(aki_joint_rotation(posture, (uint32_t)at),
                               through_mirrors(rotation, scale));
        mirrors->x *= scale.x < 0 ? -1 : 1;
        mirrors->y *= scale.y < 0 ? -1 : 1;
        mirrors->z *= scale.z < 0 ? -1 : 1;
    }
    return aki_normalized(rotation);
}

aki_quat aki_ik_orientation(aki_posture posture, const aki_ik_goal *goal) {
    aki_vec mirrors;
    return orientation(posture, goal, &mirrors);
}

void aki_ik_orient(aki_posture posture, const aki_ik_goal *goal, uint32_t root, aki_quat wanted,
                   double part) {
    uint32_t count = aki_chain_joint_count(posture.skeleton, root, goal->effector);
    aki_vec mirrors;
    aki_quat whole = aki_compose(aki_inverse(orientation(posture, goal, &mirrors)), wanted);
    aki_quat share = through_mirrors(aki_part_of_turn(whole, part / count), mirrors);

    // The shares have one axis, which is handed up from each joint's space to its parent's.
    aki_quat below = goal->effector_turn;
    for (uint32_t joint = goal->effector; count > 0; count--) {
        share.v = aki_rotate(below, share.v);
        share = through_mirrors(share, aki_joint_vector(posture, joint, AKI_SCALE));
        below = aki_joint_rotation(posture, joint);
        aki_set_joint_rotation(posture, joint, aki_compose(below, share));
        joint = (uint32_t)posture.skeleton->parents[joint];
    }
}
