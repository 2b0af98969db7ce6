#include "play/control_chain.h"

#include "play/model.h"
#include "play/sites.h"

// For an attachment, it takes the setup's effector offset from there to the joint.
static bool find_joints(const aki_shelf *shelf, const ak_skeleton *skeleton,
                        const aki_control *control, aki_ik_setup *setup) {
    const aki_text *effector_name = aki_shelf_object(shelf, control->end_effector);
    int32_t effector = effector_name != NULL ? aki_skeleton_find_text(skeleton, effector_name) : -1;
    const ak_attachment *attachment = effector < 0 && effector_name != NULL
                                          ? aki_skeleton_attachment(skeleton, effector_name->chars)
                                          : NULL;
    if (attachment != NULL) {
        aki_frame frame = aki_attachment_frame(attachment);
        effector = aki_skeleton_find(skeleton, attachment->joint);
        setup->effector_offset = aki_point_out(&frame, setup->effector_offset);
        setup->effector_turn = aki_compose(frame.rotation, setup->effector_turn);
    }
    if (effector < 0) {
        return false;
    }
    setup->effector = (uint32_t)effector;
    int32_t root =
        control->chain_root != 0
            ? aki_skeleton_find_text(skeleton, aki_shelf_object(shelf, control->chain_root))
            : (int32_t)aki_ik_default_root(skeleton, control->type, setup->effector);
    setup->root = (uint32_t)root;
    return root >= 0 && aki_joint_is_within(skeleton, setup->effector, setup->root);
}

static bool same_numbers(const double *a, const double *b, uint32_t count) {
    return memcmp((const char *)a, (const char *)b, count * sizeof *a) == 0;
}

static bool same_offset(const aki_value *a, const aki_value *b) {
    return a->count == b->count && same_numbers(a->numbers, b->numbers, a->count);
}

bool aki_same_chain(const aki_control *a, const aki_control *b) {
    return a->type == b->type && a->chain_root == b->chain_root &&
           a->end_effector == b->end_effector && a->limb == b->limb &&
           a->pole.type == b->pole.type && same_offset(&a->offset, &b->offset) &&
           same_offset(&a->end_effector_offset, &b->end_effector_offset) &&
           same_numbers(a->forward, b->forward, 3) && same_numbers(a->up, b->up, 3);
}

aki_control_chain aki_find_chain(const aki_play *play, const aki_control *control,
                                 const ak_skeleton *skeleton) {
    aki_vec shift = aki_vec_from(control->offset.numbers);
    aki_control_chain chain = {
        .key = aki_chain_key(play, control, skeleton),
        .has_offset = control->offset.count == 7 || aki_dot(shift, shift) > 0,
        .is_look = control->type == AK_IK_LOOK_AT,
        .has_pole = control->pole.type != AK_VALUE_NONE,
        .setup = {.type = control->type,
                  .keeps_orientation = control->limb != 0,
                  .effector_offset = aki_vec_from(control->end_effector_offset.numbers),
                  .effector_turn = aki_offset_turn(&control->end_effector_offset),
                  .forward = aki_direction(aki_vec_from(control->forward), AKI_DEFAULT_FORWARD),
                  .up = aki_direction(aki_vec_from(control->up), AKI_DEFAULT_UP)},
    };
    chain.needs_rotation = chain.has_offset || aki_ik_turns_effector(control->type);
    chain.is_valid = find_joints(&play->host->shelf, skeleton, control, &chain.setup);
    if (!chain.is_valid) {
        return chain;
    }
    const aki_node *owner = aki_owning_modifier(play->host, control);
    const ak_modifier *modifier =
        owner != NULL ? aki_instance_modifier(play, owner->payload) : NULL;
    if (owner == NULL) { // modifiers place pivots
        aki_ik_offset_from_part(skeleton, &chain.setup);
    } else if (modifier != NULL && control->limb > 0 && control->limb <= modifier->limb_count) {
        chain.setup.toes = modifier->limbs[control->limb - 1].toes;
    }
    aki_ik_prepare(skeleton, &chain.setup);
    return chain;
}

void aki_keep_chain(const aki_play *play, aki_control *control) {
    const aki_host *host = play->host;
    uint32_t model = aki_node_at(host, control->influence.node)->parent;
    for (int up = 0; up < 2 && aki_node_class(host, model) != AK_CLASS_MODEL; up++) {
        model = aki_node_at(host, model)->parent; // past a modifier and a controller
    }
    const ak_skeleton *skeleton = aki_node_skeleton(play, model);
    if (skeleton != NULL) {
        (void)aki_chain_of(play, control, skeleton, &control->chain);
    }
}

void aki_keep_chains_under(const aki_play *play, uint32_t node) {
    if (play->controls.live == 0 || aki_node_class(play->host, node) == AK_CLASS_MODEL) {
        return; // a model's controls move with it
    }
    AKI_EACH_IN_TREE (below, play->host, node) {
        if (aki_node_class(play->host, below) == AK_CLASS_IK_CONTROL) {
            aki_control *control = aki_control_at(play, aki_node_at(play->host, below)->payload);
            control->owner = aki_find_owner(play->host, below);
            aki_keep_chain(play, control);
        }
    }
}
