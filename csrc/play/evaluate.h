// A model's pose as a pure function of the state: tracks, then layers, then modifiers, then IK.
// Everything here needs a workspace that was reserved since the world last changed.
#pragma once

#include "play/play.h"
#include "play/spring.h"
#include "solve/posture.h"

bool aki_workspace_reserve(const aki_play *play, aki_workspace *workspace);

// `model` is a Model node with a skeleton.
aki_posture aki_evaluate(const aki_play *play, aki_workspace *workspace, uint32_t model,
                         aki_local_pose *pose);

// Only a hint, that these models are about to be evaluated.
#define AKI_WARM_MODELS 16 // at most
void aki_warm(const aki_play *play, const ak_node_id *models, uint32_t count);

// Where a joint of an evaluated model is in the world.
aki_placement aki_joint_in_world(const aki_play *play, uint32_t model, aki_posture posture,
                                 uint32_t joint);

typedef struct aki_control_outcome {
    double error; // in the finished pose, from the target before smoothing; NaN if it cannot act
    bool singular;
} aki_control_outcome;

aki_control_outcome aki_measure_control(const aki_play *play, aki_workspace *workspace,
                                        uint32_t control);

// The only parts of a step that are not functions of the clock: modifiers with state, then smoothed
// targets. They run once the tracks have reached the step's end, and use `for_steps`.
void aki_step_modifiers(aki_play *play, ak_time dt);
void aki_step_springs(aki_play *play, ak_time step_start);

// The stages --------------------------------------------------------------------------------------

aki_frame aki_node_frame(const aki_play *play, uint32_t node);

aki_posture aki_mix_tracks(const aki_play *play, aki_workspace *workspace, uint32_t model,
                           aki_local_pose *pose);

void aki_apply_modifiers(const aki_play *play, aki_workspace *workspace, uint32_t model,
                         aki_posture posture);

// Applies the model's controls, and returns whether the solver found `watched` singular.
bool aki_run_controls(const aki_play *play, aki_workspace *workspace, uint32_t model,
                      aki_posture posture, uint32_t watched);

// The records of the influences of a class that act on a model, in order. Returns how many.
uint32_t aki_list_influences(const aki_play *play, uint32_t model, ak_class node_class,
                             uint32_t *records);
