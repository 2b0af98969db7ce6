// Look-at goals.
#include "solve/ik_chain.h"

static aki_vec up_of(const aki_frame *effector, const aki_ik_goal *goal) {
    return aki_vector_out(effector, aki_rotate(goal->effector_turn, (aki_vec){0, 1, 0}));
}

static aki_quat share_of(aki_quat turn, uint32_t sharers) {
    // Half a turn needs no trigonometry, and every chain has a last joint but one.
    return sharers == 2 ? aki_normalized((aki_quat){turn.v, turn.w + 1})
                        : aki_part_of_turn(turn, 1.0 / sharers);
}

// Each joint above the effector takes an equal share of the turn that is still left.
static bool lean_toward(aki_ik_chain *chain, aki_vec target) {
    const aki_ik_link *links = chain->links;
    const aki_frame *effector = &links[chain->count - 1].frame;
    aki_vec eye = aki_point_out(effector, chain->goal->effector_offset);
    aki_vec forward = aki_ik_forward(effector, chain->goal);
    aki_vec up = up_of(effector, chain->goal);
    bool singular = false;
    for (uint32_t i = 0; i + 1 < chain->count; i++) {
        aki_quat left = aki_ik_swing(forward, aki_sub(target, eye), up, &singular);
        aki_quat share = share_of(left, chain->count - i);
        aki_ik_chain_turn(chain, i, share);
        // Moving the target back, rather than the joints on, keeps the frames good.
        aki_vec pivot = links[i].frame.position;
        target = aki_add(pivot, aki_rotate(aki_inverse(share), aki_sub(target, pivot)));
    }
    aki_ik_chain_place_part(chain, 0, chain->count - 1);
    return singular;
}

// Turns the effector until its line of sight, which need not pass through the joint, meets a target
// that is given in the parent's space.
static bool aim_effector(const aki_ik_chain *chain, const aki_frame *local, aki_vec target) {
    const aki_ik_goal *goal = chain->goal;
    target = aki_sub(target, local->position);
    aki_vec eye = aki_vector_out(local, goal->effector_offset);
    aki_vec forward = aki_direction(aki_ik_forward(local, goal), (aki_vec){0, 0, 0});

    // The point on that line which is as far from the joint as the target is.
    double lead = aki_dot(eye, forward);
    double squared = lead * lead + aki_dot(target, target) - aki_dot(eye, eye);
    double range = squared > 0 ? sqrt(squared) - lead : -lead;
    aki_vec seen = aki_add(eye, aki_times(forward, range > 0 ? range : 0));

    bool singular = squared <= 0 || range <= 0;
    aki_quat turn = aki_ik_swing(seen, target, up_of(local, goal), &singular);
    aki_set_joint_rotation(chain->posture, goal->effector, aki_compose(turn, local->rotation));
    return singular;
}

bool aki_ik_aim(aki_ik_chain *chain) {
    const aki_ik_goal *goal = chain->goal;
    aki_vec target = chain->target;
    bool singular = false;
    if (chain->count == 1) {
        singular = aim_effector(chain, &chain->links[0].frame, target);
    } else {
        singular = lean_toward(chain, target);
        aki_frame to_parent;
        aki_frame local = aki_local_frame(chain->posture, goal->effector);
        singular |= !aki_frame_invert(&chain->links[chain->count - 2].frame, &to_parent) ||
                    aim_effector(chain, &local, aki_point_out(&to_parent, target));
    }
    for (uint32_t i = 0; i < chain->count && goal->weight < 1; i++) {
        const aki_ik_link *link = &chain->links[i];
        aki_quat aimed = aki_joint_rotation(chain->posture, link->joint);
        aki_set_joint_rotation(chain->posture, link->joint,
                               aki_slerp(link->animated, aimed, goal->weight));
    }
    return singular;
}
