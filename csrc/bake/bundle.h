#pragma once

#include "animkit/bake.h"
#include "bake/catalog.h"

struct ak_bundle {
    aki_object object;
    ak_skeleton *skeleton;
    ak_sheet *sheet;
    aki_catalog clips;
    aki_catalog graphs;
    aki_catalog layers;     // of aki_layer_config
    aki_catalog animations; // of aki_config
    bool smooth_fades;
};

// An empty bundle, to be filled before anyone else sees it. NULL once it has written `error`.
ak_bundle *aki_bundle_begin(const ak_allocator *allocator, ak_error *error);

// Both retain the asset. A graph's clips must be there before it.
bool aki_bundle_add_clip(ak_error *error, ak_bundle *bundle, const char *name, const ak_clip *clip);
bool aki_bundle_add_graph(ak_error *error, ak_bundle *bundle, const char *name,
                          const ak_graph *graph);

// Both copy the definition. A layer's reference must be there before it.
bool aki_bundle_add_layer(ak_error *error, ak_bundle *bundle, const ak_layer_def *def);
bool aki_bundle_add_animation(ak_error *error, ak_bundle *bundle, const ak_anim_def *def);
