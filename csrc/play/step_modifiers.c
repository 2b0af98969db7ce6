// Steps the modifiers that have state. Each steps on the pose that those before it leave. Models go
// in batches, so that those with the same modifier can share its lanes.
#include "play/modifier_prefetch.h"
#include "play/run_modifiers.h"

typedef struct stepped_model {
    uint32_t node;
    aki_posture posture;
    const uint32_t *instances; // up to the last that has a state
    uint32_t instance_count;
} stepped_model;

typedef struct step_batch {
    ak_time dt;
    bool after_ik;
    aki_pose_source *pose_of;
    stepped_model models[AKI_POSE_BATCH];
    uint32_t count;
    uint32_t instance_count;
    uint32_t rounds; // the most instances of one model
} step_batch;

static bool has_state(const ak_modifier *modifier) {
    return modifier->step != NULL || modifier->step_together != NULL;
}

// Their instances in this round have one modifier. A step may run the host's ground query, which
// may call back in; it cannot touch this workspace, and slots outlast the call.
static void step_alike(aki_play *play, ak_time dt, uint32_t round,
                       const stepped_model *const models[], uint32_t count) {
    aki_workspace *workspace = &play->for_steps;
    const ak_modifier *modifier = aki_instance_modifier(play, models[0]->instances[round]);
    aki_modifier_input inputs[AKI_POSE_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        double *state = workspace->state + i * aki_step_numbers_for(modifier);
        aki_begin_input(play, workspace, models[i]->instances[round], models[i]->posture,
                        modifier->state_count, state, &inputs[i]);
        aki_node_transform animated;
        inputs[i].model =
            aki_space_of(aki_transform_shown_by(play, models[i]->node, &animated)).frame;
        inputs[i].dt = dt;
        inputs[i].goals =
            (aki_limb_goal *)(state + aki_state_blocks_for(modifier) * AKI_STATE_BLOCK_NUMBERS);
    }
    if (modifier->step_together != NULL) {
        modifier->step_together(modifier, play->solvers, inputs, count);
    } else {
        modifier->step(modifier, inputs);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t instance = models[i]->instances[round];
        if (aki_instance_at(play, instance)->influence.enabled) {
            uint32_t model = modifier->calls_host ? 0 : models[i]->node; // the host may move it
            aki_instance_aim_limbs(play, instance, model, inputs[i].goals);
            aki_instance_save_state(play, instance, inputs[i].state);
        }
    }
}

// Takes one instance of each model.
static void step_round(aki_play *play, const step_batch *batch, uint32_t round) {
    const stepped_model *left[AKI_POSE_BATCH];
    uint32_t count = 0;
    for (const stepped_model *model = batch->models; model < batch->models + batch->count;
         model++) {
        if (round < model->instance_count &&
            aki_instance_is_active(play, model->instances[round], model->posture.skeleton)) {
            left[count++] = model;
        }
    }
    while (count > 0) {
        const ak_modifier *modifier = aki_instance_modifier(play, left[0]->instances[round]);
        const stepped_model *alike[AKI_POSE_BATCH] = {left[0]};
        uint32_t alike_count = 1;
        for (uint32_t i = 1; i < count; i++) {
            if (aki_steps_together(modifier) &&
                aki_instance_modifier(play, left[i]->instances[round]) == modifier) {
                alike[alike_count++] = left[i];
            } else {
                left[i - alike_count] = left[i];
            }
        }
        count -= alike_count;
        if (has_state(modifier)) {
            step_alike(play, batch->dt, round, alike, alike_count);
        }
        for (uint32_t i = 0; i < alike_count; i++) {
            if (round + 1 < alike[i]->instance_count) {
                aki_apply_modifier(play, &play->for_steps, alike[i]->node,
                                   alike[i]->instances[round], alike[i]->posture);
            }
        }
    }
}

static void finish_batch(aki_play *play, step_batch *batch) {
    for (uint32_t round = 0; round < batch->rounds; round++) {
        step_round(play, batch, round);
    }
    batch->count = batch->instance_count = batch->rounds = 0;
}

static bool is_stepped(const aki_play *play, uint32_t instance) {
    return aki_instance_at(play, instance)->influence.enabled &&
           has_state(aki_instance_modifier(play, instance));
}

static aki_posture pose_for_step(aki_play *play, const step_batch *batch, uint32_t node,
                                 const uint32_t *instances, uint32_t count) {
    aki_workspace *workspace = &play->for_steps;
    aki_local_pose *pose = workspace->poses[batch->count];
    const ak_modifier *first = aki_instance_modifier(play, instances[0]);
    return count == 1 && !first->after_ik && first->step_mask != NULL &&
                   aki_instance_is_active(play, instances[0], aki_node_skeleton(play, node))
               ? aki_mix_joints(play, workspace, node, first->step_mask, pose)
               : batch->pose_of(play, workspace, node, pose);
}

// A model whose step calls the host goes alone: the host sees all earlier models stepped, and what
// it changes holds for all later ones.
static void add_to_batch(aki_play *play, step_batch *batch, uint32_t slot) {
    uint32_t node = aki_model_at(play, slot)->node;
    uint32_t *instances = play->for_steps.stepped_instances + batch->instance_count;
    uint32_t count = aki_list_stage(play, node, batch->after_ik, instances);
    while (count > 0 && !is_stepped(play, instances[count - 1])) {
        count--;
    }
    if (count == 0) {
        return;
    }
    bool calls_host = false;
    for (uint32_t i = 0; i < count; i++) {
        calls_host |= aki_instance_modifier(play, instances[i])->calls_host;
    }
    if (calls_host) {
        finish_batch(play, batch);
    }
    aki_prefetch_stepped_models(play, slot);
    aki_posture posture = pose_for_step(play, batch, node, instances, count);
    aki_prefetch_stepped_modifiers(play, slot);
    batch->models[batch->count++] = (stepped_model){node, posture, instances, count};
    batch->instance_count += count;
    batch->rounds = count > batch->rounds ? count : batch->rounds;
    if (calls_host || batch->count == AKI_POSE_BATCH) {
        finish_batch(play, batch);
    }
}

void aki_step_modifiers(aki_play *play, ak_time dt, bool after_ik, aki_pose_source *pose_of) {
    if (play->modifier_instances.live == 0 || (after_ik && !play->has_modifiers_after_ik)) {
        return;
    }
    step_batch batch;
    batch.dt = dt;
    batch.after_ik = after_ik;
    batch.pose_of = pose_of;
    batch.count = batch.instance_count = batch.rounds = 0;
    // A query that adds models must not keep the step from ending.
    uint32_t end = play->models.records.count;
    for (uint32_t slot = 0; (slot = aki_pool_next(&play->models, slot)) != 0 && slot < end;) {
        const aki_model *model = aki_model_at(play, slot);
        bool may_step = model->skeleton != 0 &&
                        (model->modifier_count > 0 || play->host->rearranged_models != 0);
        // Reserving again costs memory only if a query has made the world larger.
        if (may_step && (batch.count > 0 || aki_workspace_reserve(play, &play->for_steps))) {
            add_to_batch(play, &batch, slot);
        }
    }
    finish_batch(play, &batch);
}
