// A layer mixes its own tracks, and then acts on the pose below it.
#pragma once

#include "animkit/kit.h"
#include "base/fade.h"
#include "play/play.h"

// An immutable copy of a definition.
typedef struct aki_layer_config {
    aki_object object;
    ak_layer_def def; // its pointers lead into this object
} aki_layer_config;

// What a definition means on one skeleton.
typedef struct aki_layer_binding {
    aki_object object;
    const aki_layer_config *config;
    const ak_skeleton *skeleton;
    const ak_binding *reference; // or NULL
    float mask[];                // 0 or 1 for each slot of each block
} aki_layer_binding;

AKI_STATE_BEGIN
typedef struct aki_layer {
    aki_link link;
    uint32_t config;
    uint32_t binding; // 0 without a skeleton
    uint32_t owner;   // playback does not interpret it
    uint32_t order;
    aki_fade weight;
} aki_layer;
AKI_STATE_END

static inline aki_layer *aki_layer_at(const aki_play *play, uint32_t layer) {
    return (aki_layer *)play->layers.records.items + layer;
}

static inline aki_chain aki_layer_chain(const aki_play *play) {
    return AKI_CHAIN(&play->layers, aki_layer, link);
}

static inline const ak_layer_def *aki_layer_def(const aki_play *play, uint32_t layer) {
    const aki_layer_config *config =
        aki_shelf_object(&play->host->shelf, aki_layer_at(play, layer)->config);
    return &config->def;
}

static inline double aki_layer_weight(const aki_play *play, uint32_t layer) {
    return aki_fade_linear(&aki_layer_at(play, layer)->weight, play->host->now);
}

// These return NULL and 0 once they have written the error.
aki_layer_config *aki_layer_config_create(const ak_allocator *allocator, const ak_layer_def *def,
                                          ak_error *error);
uint32_t aki_shelve_layer_config(aki_host *host, const ak_layer_def *def);

// All of adding a layer to a Model node that can fail. `draft` comes with its config.
bool aki_layer_prepare(aki_play *play, uint32_t model, aki_layer *draft);
uint32_t aki_layer_add(aki_play *play, uint32_t model, const aki_layer *draft);
void aki_layer_remove(aki_play *play, uint32_t model, uint32_t layer);
