// A model's pose from the state and any hooks: tracks, then layers, then modifiers, then IK.
// Everything here needs a workspace that was reserved since the world last changed.
#pragma once

#include "play/control.h"
#include "play/layer.h"
#include "play/model.h"
#include "play/places.h"
#include "play/play.h"
#include "play/properties.h"
#include "play/sites.h"
#include "play/sources.h"
#include "play/spring.h"
#include "solve/ik.h"
#include "solve/posture.h"

// `model` is a Model node with a skeleton.
aki_posture aki_evaluate(const aki_play *play, aki_workspace *workspace, uint32_t model,
                         aki_local_pose *pose);

// Whether evaluating it runs a hook that is not thread-safe.
bool aki_needs_calling_thread(const aki_play *play, aki_workspace *workspace, uint32_t model);

// A model in a batch, with its controls as aki_list_influences gives them.
typedef struct aki_batched_model {
    uint32_t node;
    aki_posture posture;
    uint32_t *controls;
    uint32_t control_count;
} aki_batched_model;

// Models with the same joints, whose IK is solved side by side. Its counts start at 0.
typedef struct aki_pose_batch {
    uint32_t count;
    uint32_t control_count;
    aki_batched_model models[AKI_POSE_BATCH];
} aki_pose_batch;

// Finishing leaves what aki_evaluate would in the workspace's poses, in order, and empties the
// batch.
void aki_add_to_batch(const aki_play *play, aki_workspace *workspace, aki_pose_batch *batch,
                      uint32_t model);
void aki_finish_batch(const aki_play *play, aki_workspace *workspace, aki_pose_batch *batch);

// Only a hint, before the first of these models is evaluated, that the others will be in turn.
void aki_prefetch_ahead(const aki_play *play, const ak_node_id *models, size_t count);

// Likewise before a model's mix, and after it for what the first hint has led to. The first model
// of a batch lends its whole chains to the others.
void aki_prefetch_controls(const aki_play *play, uint32_t model, const uint32_t *controls,
                           uint32_t count, bool is_first);
void aki_prefetch_targets(const aki_play *play, const uint32_t *controls, uint32_t count);

typedef struct aki_control_outcome {
    double error;   // in the finished pose, from the target before smoothing; NaN if it cannot act
    aki_vec target; // that one, in the world
    int32_t root;   // these two are -1 without a valid chain
    int32_t effector;
    bool singular;
} aki_control_outcome;

aki_control_outcome aki_measure_control(const aki_play *play, aki_workspace *workspace,
                                        uint32_t control);

// Steps the modifiers of one stage that have state, on the pose that the stages before it leave.
// Uses `for_steps`.
typedef aki_posture aki_pose_source(const aki_play *play, aki_workspace *workspace, uint32_t model,
                                    aki_local_pose *pose);
void aki_step_modifiers(aki_play *play, ak_time dt, bool after_ik, aki_pose_source *pose_of);

// The stages --------------------------------------------------------------------------------------

// Field by field: a copy of a whole entry would wait for the small stores that made it.
static inline void aki_fill_entry(aki_entry *entry, const aki_source *source) {
    entry->binding = source->binding;
    entry->time = source->time;
    entry->weight = (float)source->weight;
    entry->priority = source->track->priority;
    entry->additive = source->additive;
    entry->reference = source->reference_binding;
    entry->overlay = source->overlay;
    entry->tally = NULL;
}

static inline aki_layering aki_layering_of(const aki_play *play, uint32_t layer) {
    const aki_layer_binding *binding =
        aki_shelf_object(&play->host->shelf, aki_layer_at(play, layer)->binding);
    return (aki_layering){
        .mode = binding->config->def.mode,
        .in_model_space = binding->config->def.space == AK_LAYER_MODEL_SPACE,
        .keeps_weight = true,
        .weight = (float)aki_layer_weight(play, layer),
        .mask = binding->mask,
        .reference = binding->reference,
    };
}

aki_posture aki_mix_tracks(const aki_play *play, aki_workspace *workspace, uint32_t model,
                           aki_local_pose *pose);

// Only the joints in a mask of slots are sure to be written. They get the same bits.
aki_posture aki_mix_joints(const aki_play *play, aki_workspace *workspace, uint32_t model,
                           const float *mask, aki_local_pose *pose);

// Stops after the layer `last`, or for 0 after the base.
aki_posture aki_mix_up_to(const aki_play *play, aki_workspace *workspace, const aki_model *model,
                          uint32_t last, aki_local_pose *pose);

void aki_apply_modifiers(const aki_play *play, aki_workspace *workspace, uint32_t model,
                         aki_posture posture);
void aki_apply_modifiers_after_ik(const aki_play *play, aki_workspace *workspace, uint32_t model,
                                  aki_posture posture);

static inline aki_posture aki_pose_before_ik(const aki_play *play, aki_workspace *workspace,
                                             uint32_t model, aki_local_pose *pose) {
    aki_posture posture = aki_mix_tracks(play, workspace, model, pose);
    if (play->modifier_instances.live > 0) {
        aki_apply_modifiers(play, workspace, model, posture);
    }
    return posture;
}

// Tracks, modifiers and controls: all but the modifiers that run after IK.
aki_posture aki_pose_through_ik(const aki_play *play, aki_workspace *workspace, uint32_t model,
                                aki_local_pose *pose);

// Lists the controls that may act on a model, in order. If there are any, it writes `to_model`.
uint32_t aki_order_controls(const aki_play *play, uint32_t model, uint32_t *controls,
                            aki_space *to_model);

// Likewise for those that aki_list_influences has given.
uint32_t aki_order_listed_controls(const aki_play *play, uint32_t model, uint32_t *controls,
                                   uint32_t count, aki_space *to_model);

// Whether its target or pole is read from the pose that the controls before it leave.
bool aki_control_reads_pose(const aki_play *play, const aki_control *control);

// What a control asks of the solver now. False if it does not act. `so_far` is the pose that it is
// about to change; without that pose, only the chain and the weight hold. The goal may point into
// `spare`.
bool aki_control_goal(const aki_play *play, aki_workspace *workspace, const aki_control *control,
                      aki_posture so_far, const aki_space *to_model, aki_control_chain *spare,
                      aki_ik_goal *goal);

// Applies the model's controls, and returns whether the solver found `watched` singular.
bool aki_run_controls(const aki_play *play, aki_workspace *workspace, uint32_t model,
                      aki_posture posture, uint32_t watched);

void aki_run_controls_together(const aki_play *play, aki_workspace *workspace,
                               aki_batched_model *models, uint32_t count);

// Where a control's target is in the world. A joint is read before IK, so that controls that aim at
// each other's joints have an answer; with after_ik, the model's own is read after the controls
// that come earlier. It overwrites the workspace's first pose.
bool aki_locate_target(const aki_play *play, aki_workspace *workspace, const aki_control *control,
                       aki_placement *placement);
