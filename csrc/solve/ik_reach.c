// Goals with a position: from joints to a limb's bones, and from the bones' turns back to joints.
#include "solve/ik_chain.h"

enum {
    STRETCHY_PASSES = 32
};

static const aki_frame *effector_of(const aki_ik_chain *chain) {
    return &chain->links[chain->count - 1].frame;
}

static aki_vec tip_of(const aki_ik_chain *chain) {
    return aki_point_out(effector_of(chain), chain->goal->effector_offset);
}

// The hinge of the rest pose, carried along by the first bone.
static aki_vec rest_hinge(const aki_ik_limb *limb) {
    const aki_ik_chain *chain = limb->context;
    const aki_ik_link *links = &chain->links[limb->bones[0].start];
    uint32_t count = chain->count - limb->bones[0].start;
    aki_posture rest = {chain->posture.skeleton, chain->posture.skeleton->rest_pose};

    aki_frame first = aki_model_frame(rest, (int32_t)links[0].joint);
    aki_frame frame = first;
    chain->points[0] = first.position;
    for (uint32_t i = 1; i < count; i++) {
        aki_frame local = aki_local_frame(rest, links[i].joint);
        frame = aki_frame_out(&frame, &local);
        chain->points[i] = frame.position;
    }
    aki_vec hinge = aki_axis_in(&first, aki_ik_natural_hinge(chain->points, count));
    const aki_vec *axes = links[0].frame.axes;
    aki_frame for_axes = {.axes = {aki_cross(axes[1], axes[2]), aki_cross(axes[2], axes[0]),
                                   aki_cross(axes[0], axes[1])}};
    return aki_vector_out(&for_axes, hinge);
}

// Brings `tip`, which moves with the last bone, to `target`.
static bool bend(aki_ik_chain *chain, aki_vec tip, aki_vec target, double pole_weight) {
    // An effector keeps its rotation, unless it is the only joint.
    uint32_t turning = chain->count > 1 ? chain->count - 1 : 1;
    for (uint32_t i = 0; i < turning; i++) {
        chain->points[i] = chain->links[i].frame.position;
    }
    chain->points[turning] = tip;

    aki_ik_limb limb = {.bones = chain->bones, .usual_hinge = rest_hinge, .context = chain};
    aki_ik_limb_measure(&limb, chain->points, turning + 1);
    aki_vec pole = pole_weight > 0 ? aki_point_out(&chain->from_model, chain->goal->pole) : target;
    bool singular = aki_ik_limb_solve(&limb, target, pole, pole_weight);

    aki_quat above = AKI_NO_ROTATION;
    for (uint32_t i = 0; i < limb.count; i++) {
        const aki_ik_bone *bone = &limb.bones[i];
        aki_ik_chain_turn(chain, bone->start, aki_compose(aki_inverse(above), bone->turn));
        above = bone->turn;
    }
    return singular;
}

// Sets the effector's rotation before the bend too, to learn where that will put the offset.
static bool bend_and_orient(aki_ik_chain *chain, aki_vec target, aki_quat rotation,
                            double pole_weight) {
    const aki_ik_goal *goal = chain->goal;
    if (aki_dot(goal->effector_offset, goal->effector_offset) > 0) {
        aki_ik_orient(chain->posture, goal, goal->effector, rotation, 1);
        aki_ik_chain_place(chain);
        target = aki_sub(target, aki_vector_out(effector_of(chain), goal->effector_offset));
    }
    bool singular = bend(chain, effector_of(chain)->position, target, pole_weight);
    aki_ik_orient(chain->posture, goal, goal->effector, rotation, 1);
    return singular;
}

// Whether an uneven scale inside the chain makes bones longer or shorter as they turn.
static bool is_stretchy(const aki_ik_chain *chain) {
    for (uint32_t i = 0; i + 1 < chain->count; i++) {
        aki_vec scale = aki_joint_vector(chain->posture, chain->links[i].joint, AKI_SCALE);
        double x = fabs(scale.x);
        if (fabs(fabs(scale.y) - x) + fabs(fabs(scale.z) - x) > 2e-6 * x) {
            return true;
        }
    }
    return false;
}

bool aki_ik_reach(aki_ik_chain *chain) {
    const aki_ik_goal *goal = chain->goal;
    aki_vec target = aki_point_out(&chain->from_model, goal->position);
    aki_quat rotation = goal->rotation;
    if (goal->weight < 1) {
        target = aki_lerp(tip_of(chain), target, goal->weight);
        if (goal->type == AK_IK_TRANSFORM) {
            rotation = aki_slerp(aki_ik_orientation(chain->posture, goal), rotation, goal->weight);
        }
    }
    double pole_weight = goal->has_pole ? goal->weight : 0;
    bool singular = false;
    for (int passes = is_stretchy(chain) ? STRETCHY_PASSES : 1;;) {
        singular |= goal->type == AK_IK_TRANSFORM
                        ? bend_and_orient(chain, target, rotation, pole_weight)
                        : bend(chain, tip_of(chain), target, pole_weight);
        if (--passes == 0) {
            return singular;
        }
        aki_ik_chain_place(chain);
        double reach = aki_length(aki_sub(target, chain->links[0].frame.position));
        if (aki_length(aki_sub(target, tip_of(chain))) < 1e-6 * reach) {
            return singular;
        }
        pole_weight = 0;
    }
}
