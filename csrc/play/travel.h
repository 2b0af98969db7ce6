// How far a model's tracks take it in a short span of time: the blend of their strides, with the
// weights that the mixer gives their roots in the middle of the span.
#pragma once

#include "play/model.h"
#include "play/play.h"
#include "play/tree_clock.h"
#include "pose/ground.h"

enum {
    AKI_KEPT_TRAVELLERS = 8
};

// The weight that wants the root, as the mixer counts it, at and above one priority of a layer.
typedef struct aki_root_claims {
    uint32_t slot;
    uint32_t layer;
    int priority;
    double above;
    double beside;
} aki_root_claims;

// A source that moves the model, at the end of a span.
typedef struct aki_traveller {
    const aki_ground *ground;
    const aki_playhead *head;
    double share;
    aki_clip_time time;
    aki_stride stride; // from its clip's start to there
} aki_traveller;

// It lasts over a run of spans, since each begins with the strides that the last ended with.
typedef struct aki_travel_blend {
    const aki_play *play;
    const aki_model *model;
    aki_traveller kept[AKI_KEPT_TRAVELLERS]; // the first of them
    uint32_t kept_count;
    bool is_steady; // those are all, and their shares hold from here on

    // The last span.
    ak_time start, middle, end;
    uint32_t travelling;    // sources so far
    aki_root_claims claims; // on the root of the last of those
    double share;           // that it gets for each unit of its weight
    aki_vec shift;          // in the model's own space
    double angle;
} aki_travel_blend;

static inline void aki_begin_travel(aki_travel_blend *blend, const aki_play *play,
                                    const aki_model *model) {
    blend->play = play;
    blend->model = model;
    blend->kept_count = 0;
    blend->is_steady = false;
}

// Sets `shift` and `angle`. Each span after the first starts where the last one ended.
void aki_blend_travel(aki_travel_blend *blend, ak_time start, ak_time end);
