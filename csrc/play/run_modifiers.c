#include "play/evaluate.h"

#include "host/user_data.h"
#include "play/model.h"
#include "play/modifier_instance.h"
#include "play/modifier_prefetch.h"

#include <string.h>

// With `count` numbers of the state, and no model yet.
static void begin_input(const aki_play *play, aki_workspace *workspace, uint32_t instance,
                        aki_posture posture, size_t count, aki_modifier_input *input) {
    aki_instance_load_state(play, instance, count, workspace->state);
    input->posture = posture;
    input->now = play->host->now;
    input->age = play->host->now - aki_instance_at(play, instance)->created;
    input->dt = 0;
    input->state = workspace->state;
    input->scratch = workspace->scratch;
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
    play->kernels->to_transforms(posture.skeleton, posture.pose, pose.locals);
    atomic_fetch_add_explicit(&play->host->hooks_running, 1, memory_order_relaxed);
    modifier->apply(modifier, &(aki_modifier_input){.posture = posture, .for_hook = &pose});
    atomic_fetch_sub_explicit(&play->host->hooks_running, 1, memory_order_relaxed);
}

static void apply(const aki_play *play, aki_workspace *workspace, uint32_t model, uint32_t instance,
                  aki_posture posture) {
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
        begin_input(play, workspace, instance, posture, modifier->applied_count, &input);
        modifier->apply(modifier, &input);
    } else if (modifier->is_hook) {
        run_hook(play, workspace, model, modifier, posture);
    } else {
        begin_input(play, workspace, instance, posture, modifier->state_count, &input);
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

// The model's modifiers that run before IK, or those that run after it. Returns their number.
static uint32_t list_stage(const aki_play *play, uint32_t model, bool after_ik,
                           uint32_t *instances) {
    uint32_t all = aki_list_influences(play, model, AK_CLASS_MODIFIER, instances);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all; i++) {
        if (aki_instance_at(play, instances[i])->after_ik == after_ik) {
            instances[count++] = instances[i];
        }
    }
    return count;
}

static void apply_stage(const aki_play *play, aki_workspace *workspace, uint32_t model,
                        aki_posture posture, bool after_ik) {
    uint32_t count = list_stage(play, model, after_ik, workspace->modifier_instances);
    for (uint32_t i = 0; i < count; i++) {
        if (aki_instance_is_active(play, workspace->modifier_instances[i], posture.skeleton)) {
            apply(play, workspace, model, workspace->modifier_instances[i], posture);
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

// Each modifier steps on the pose that those before it leave. A step may run the host's ground
// query, which may call back in; it cannot touch this workspace, and slots outlast the call.
static void step_model(aki_play *play, uint32_t model, uint32_t count, aki_posture posture,
                       ak_time dt) {
    aki_workspace *workspace = &play->for_steps;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t instance = workspace->modifier_instances[i];
        const ak_modifier *modifier = aki_instance_modifier(play, instance);
        if (!aki_instance_is_active(play, instance, posture.skeleton)) {
            continue;
        }
        if (modifier->step != NULL) {
            aki_modifier_input input;
            begin_input(play, workspace, instance, posture, modifier->state_count, &input);
            input.model = aki_node_frame(play, model);
            input.dt = dt;
            modifier->step(modifier, &input);
            if (aki_instance_at(play, instance)->influence.enabled) {
                aki_instance_save_state(play, instance, workspace->state, workspace->scratch);
            }
        }
        if (i + 1 < count) {
            apply(play, workspace, model, instance, posture);
        }
    }
}

static bool has_state(const aki_play *play, uint32_t instance) {
    return aki_instance_at(play, instance)->influence.enabled &&
           aki_instance_at(play, instance)->steps;
}

// `instance` is the last of the `count` that will step or be applied.
static aki_posture pose_for_step(aki_play *play, uint32_t model, uint32_t instance, uint32_t count,
                                 aki_pose_source *pose_of) {
    aki_workspace *workspace = &play->for_steps;
    const ak_modifier *modifier = aki_instance_modifier(play, instance);
    if (count == 1 && !modifier->after_ik && modifier->step_mask != NULL &&
        aki_instance_is_active(play, instance, aki_node_skeleton(play, model))) {
        return aki_mix_joints(play, workspace, model, modifier->step_mask, workspace->poses[0]);
    }
    aki_posture posture = pose_of(play, workspace, model, workspace->poses[0]);
    list_stage(play, model, modifier->after_ik, workspace->modifier_instances); // posing reuses it
    return posture;
}

// Lists a model's modifiers of one stage, up to the last that has a state.
static uint32_t list_stepped(const aki_play *play, uint32_t model, bool after_ik,
                             uint32_t *instances) {
    uint32_t count = list_stage(play, model, after_ik, instances);
    while (count > 0 && !has_state(play, instances[count - 1])) {
        count--;
    }
    return count;
}

// Whether it may have any to step, from its record alone.
static bool may_step(const aki_play *play, const aki_model *model, bool after_ik) {
    if (play->host->rearranged_models != 0 || model->modifier_count > AKI_KEPT_MODIFIERS) {
        return true;
    }
    for (uint32_t i = 0; i < model->modifier_count; i++) {
        if (aki_instance_at(play, model->modifiers[i])->after_ik == after_ik &&
            has_state(play, model->modifiers[i])) {
            return true;
        }
    }
    return false;
}

void aki_step_modifiers(aki_play *play, ak_time dt, bool after_ik, aki_pose_source *pose_of) {
    aki_workspace *workspace = &play->for_steps;
    // A query that adds models must not keep the step from ending.
    uint32_t end = play->modifier_instances.live > 0 ? play->models.records.count : 0;
    for (uint32_t slot = 0; (slot = aki_pool_next(&play->models, slot)) != 0 && slot < end;) {
        const aki_model *record = aki_model_at(play, slot);
        // Reserving again costs memory only if a query has made the world larger.
        if (record->skeleton == 0 || !may_step(play, record, after_ik) ||
            !aki_workspace_reserve(play, workspace)) {
            continue;
        }
        uint32_t model = record->node;
        uint32_t count = list_stepped(play, model, after_ik, workspace->modifier_instances);
        if (count > 0) {
            aki_prefetch_stepped_models(play, slot);
            aki_posture posture = pose_for_step(
                play, model, workspace->modifier_instances[count - 1], count, pose_of);
            aki_prefetch_stepped_modifiers(play, slot);
            step_model(play, model, count, posture, dt);
        }
    }
}
