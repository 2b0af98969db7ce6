// Memory that poses are evaluated in. None of it is state.
#pragma once

#include "base/array.h"
#include "play/spring.h"
#include "pose/mixer.h"

// The most that anything in the world has ever needed.
typedef struct aki_needs {
    size_t entries;
    size_t pose_size;
    size_t scratch_size;
    size_t state_size;
} aki_needs;

static inline void aki_keep_max(size_t *most, size_t needed) {
    *most = needed > *most ? needed : *most;
}

typedef struct aki_workspace {
    aki_array memory;
    aki_decay_memo decay;

    // These lead into `memory`.
    aki_local_pose *poses[AKI_POSE_BATCH];
    aki_local_pose *other_pose; // of a model whose joint is a target
    aki_local_pose *saved_pose; // before a modifier
    aki_entry *entries;
    uint32_t *modifier_instances;
    uint32_t *stepped_instances; // of a batch of models
    uint32_t *controls;          // with room for those of a batch of models
    double *state;
    void *scratch;
} aki_workspace;

typedef struct aki_play aki_play;

// Makes room for all that the world needs now.
bool aki_workspace_reserve(const aki_play *play, aki_workspace *workspace);
