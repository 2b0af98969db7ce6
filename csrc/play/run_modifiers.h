// What applying modifiers shares with stepping them.
#pragma once

#include "play/evaluate.h"
#include "play/modifier_instance.h"

// It loads `count` numbers into `state`, and leaves out the model.
static inline void aki_begin_input(const aki_play *play, aki_workspace *workspace,
                                   uint32_t instance, aki_posture posture, size_t count,
                                   double *state, aki_modifier_input *input) {
    aki_instance_load_state(play, instance, count, state);
    input->posture = posture;
    input->now = play->host->now;
    input->age = play->host->now - aki_instance_at(play, instance)->created;
    input->dt = 0;
    input->state = state;
    input->scratch = workspace->scratch;
}

// The model's modifiers that run before IK, or those that run after it. Returns their number.
uint32_t aki_list_stage(const aki_play *play, uint32_t model, bool after_ik, uint32_t *instances);

void aki_apply_modifier(const aki_play *play, aki_workspace *workspace, uint32_t model,
                        uint32_t instance, aki_posture posture);
