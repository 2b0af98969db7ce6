#include "play/run_modifiers.h"

#include "host/user_data.h"
#include "play/model.h"

#include <string.h>

static void blend_joint(aki_posture before, aki_posture after, uint32_t joint, double weight) {
    for (aki_property property = 0; property < AKI_JOINT_PROPERTIES; property++) {
        if (weight == 0) {
            float bits[4] = {0};
            aki_pose_get(before.skeleton, before.pose, joint, property, bits);
            aki_pose_set(after.skeleton, after.pose, joint, property, bits);
        } else if (property == AKI_ROTATION) {
            aki_set_joint_rotation(after, joint,
                                   aki_slerp(aki_joint_rotation(before, joint),
                                             aki_joint_rotation(after, joint), weight));
        } else {
            aki_set_joint_vector(after, joint, property,
                                 aki_lerp(aki_joint_vector(before, joint, property),
                                          aki_joint_vector(after, joint, property), weight));
        }
    }
}

static void run_hook(const aki_play *play, aki_workspace *workspace, uint32_t model,
                     const ak_modifier *modifier, aki_posture posture) {
    ak_hook_pose pose = {
        .size = sizeof pose,
        .skeleton = modifier->skeleton,
        .locals = workspace->scratch,
        .joint_count = posture.skeleton->joint_count,
        .model = aki_node_id(play->host, model),
        .user_data = aki_user_data(play->host, model),
        .time = play->host->now,
    };
    aki_node_transform transform = aki_shown_transform(play, model);
    memcpy(pose.position, transform.position, sizeof pose.position);
    memcpy(pose.rotation, transform.rotation, sizeof pose.rotation);
    memcpy(pose.scale, transform.scale, sizeof pose.scale);
    play->kernels->to_transforms(posture.skeleton, posture.pose, pose.locals, 0);
    atomic_fetch_add_explicit(&play->host->hooks_running, 1, memory_order_relaxed);
    modifier->apply(modifier, &(aki_modifier_input){.posture = posture, .for_hook = &pose});
    atomic_fetch_sub_explicit(&play->host->hooks_running, 1, memory_order_relaxed);
}

void aki_apply_modifier(const aki_play *play, aki_workspace *workspace, uint32_t model,
                        uint32_t instance, aki_posture posture) {
    const aki_modifier_instance *record = aki_instance_at(play, instance);
    if (record->influence.weight == 0) {
        return;
    }
    const ak_modifier *modifier = aki_instance_modifier(play, instance);
    aki_posture before = {posture.skeleton, workspace->saved_pose};
    bool is_partial = record->influence.weight < 1 || record->mask != 0;
    if (is_partial) {
        memcpy(before.pose, posture.pose, aki_local_pose_size(posture.skeleton));
    }
    aki_modifier_input input;
    if (modifier->applied_count != 0) {
        aki_begin_input(play, workspace, instance, posture, modifier->applied_count,
                        workspace->state, &input);
        modifier->apply(modifier, &input);
    } else if (modifier->is_hook) {
        run_hook(play, workspace, model, modifier, posture);
    } else {
        aki_begin_input(play, workspace, instance, posture, modifier->state_count, workspace->state,
                        &input);
        input.model = aki_node_frame(play, model);
        modifier->apply(modifier, &input);
    }
    for (uint32_t i = 0; is_partial && i < modifier->joint_count; i++) {
        uint32_t joint = modifier->joints[i];
        double share = aki_instance_weight_on(play, instance, joint);
        if (share < 1) {
            blend_joint(before, posture, joint, share);
        }
    }
}

uint32_t aki_list_stage(const aki_play *play, uint32_t model, bool after_ik, uint32_t *instances) {
    uint32_t all = aki_list_influences(play, model, AK_CLASS_MODIFIER, instances);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all; i++) {
        if (aki_instance_modifier(play, instances[i])->after_ik == after_ik) {
            instances[count++] = instances[i];
        }
    }
    return count;
}

static void apply_stage(const aki_play *play, aki_workspace *workspace, uint32_t model,
                        aki_posture posture, bool after_ik) {
    uint32_t count = aki_list_stage(play, model, after_ik, workspace->modifier_instances);
    for (uint32_t i = 0; i < count; i++) {
        if (aki_instance_is_active(play, workspace->modifier_instances[i], posture.skeleton)) {
            aki_apply_modifier(play, workspace, model, workspace->modifier_instances[i], posture);
        }
    }
}

void aki_apply_modifiers(const aki_play *play, aki_workspace *workspace, uint32_t model,
                         aki_posture posture) {
    apply_stage(play, workspace, model, posture, false);
}

void aki_apply_modifiers_after_ik(const aki_play *play, aki_workspace *workspace, uint32_t model,
                                  aki_posture posture) {
    apply_stage(play, workspace, model, posture, true);
}

bool aki_needs_calling_thread(const aki_play *play, aki_workspace *workspace, uint32_t model) {
    uint32_t *instances = workspace->modifier_instances;
    uint32_t count = aki_list_influences(play, model, AK_CLASS_MODIFIER, instances);
    for (uint32_t i = 0; i < count; i++) {
        const aki_influence *influence = &aki_instance_at(play, instances[i])->influence;
        if (influence->enabled && influence->weight > 0 &&
            aki_instance_modifier(play, instances[i])->needs_calling_thread) {
            return true;
        }
    }
    return false;
}
