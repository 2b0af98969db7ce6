#include "play/evaluate.h"

#include "play/model.h"
#include "play/modifier_use.h"

#include <string.h>

static aki_modifier_input input_for(const aki_play *play, aki_workspace *workspace, uint32_t model,
                                    uint32_t use, aki_posture posture) {
    aki_use_load_state(play, use, workspace->state);
    return (aki_modifier_input){
        .posture = posture,
        .model = aki_node_frame(play, model),
        .now = play->host->now,
        .age = play->host->now - aki_use_at(play, use)->born,
        .state = workspace->state,
        .scratch = workspace->scratch,
    };
}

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

static void apply(const aki_play *play, aki_workspace *workspace, uint32_t model, uint32_t use,
                  aki_posture posture) {
    if (aki_use_at(play, use)->influence.weight == 0) {
        return;
    }
    const ak_modifier *modifier = aki_use_modifier(play, use);
    aki_posture before = {posture.skeleton, workspace->saved_pose};
    memcpy(before.pose, posture.pose, aki_local_pose_size(posture.skeleton));
    aki_modifier_input input = input_for(play, workspace, model, use, posture);
    modifier->apply(modifier, &input);
    for (uint32_t i = 0; i < modifier->joint_count; i++) {
        uint32_t joint = modifier->joints[i];
        double share = aki_use_weight_on(play, use, joint);
        if (share < 1) {
            blend_joint(before, posture, joint, share);
        }
    }
}

void aki_apply_modifiers(const aki_play *play, aki_workspace *workspace, uint32_t model,
                         aki_posture posture) {
    uint32_t count = aki_list_influences(play, model, AK_CLASS_MODIFIER, workspace->uses);
    for (uint32_t i = 0; i < count; i++) {
        if (aki_use_is_active(play, workspace->uses[i], posture.skeleton)) {
            apply(play, workspace, model, workspace->uses[i], posture);
        }
    }
}

// Each modifier steps on the pose that those before it leave. A step may run the host's ground
// query, which may call back in; it cannot touch this workspace, and slots outlast the call.
static void step_model(aki_play *play, uint32_t model, uint32_t count, ak_time dt) {
    aki_workspace *workspace = &play->for_steps;
    aki_posture posture = aki_mix_tracks(play, workspace, model, workspace->poses[0]);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t use = workspace->uses[i];
        const ak_modifier *modifier = aki_use_modifier(play, use);
        if (!aki_use_is_active(play, use, posture.skeleton)) {
            continue;
        }
        if (modifier->step != NULL) {
            aki_modifier_input input = input_for(play, workspace, model, use, posture);
            input.dt = dt;
            modifier->step(modifier, &input);
            if (aki_use_at(play, use)->influence.enabled) {
                aki_use_save_state(play, use, workspace->state);
            }
        }
        if (i + 1 < count) {
            apply(play, workspace, model, use, posture);
        }
    }
}

static bool has_state(const aki_play *play, uint32_t use) {
    return aki_use_at(play, use)->influence.enabled && aki_use_modifier(play, use)->step != NULL;
}

void aki_step_modifiers(aki_play *play, ak_time dt) {
    // A query that adds modifiers must not keep the step from ending.
    uint32_t end = play->uses.records.count;
    for (uint32_t use = 0; (use = aki_pool_next(&play->uses, use)) != 0 && use < end;) {
        uint32_t model = aki_influenced_model(play->host, aki_use_at(play, use)->influence.node);
        // Reserving again costs memory only if a query has made the world larger.
        if (!has_state(play, use) || aki_node_skeleton(play, model) == NULL ||
            !aki_workspace_reserve(play, &play->for_steps)) {
            continue;
        }
        const uint32_t *uses = play->for_steps.uses;
        uint32_t count = aki_list_influences(play, model, AK_CLASS_MODIFIER, play->for_steps.uses);
        while (!has_state(play, uses[count - 1])) {
            count--;
        }
        if (uses[count - 1] == use) { // a model is stepped once, for the last of them
            step_model(play, model, count, dt);
        }
    }
}
