// What animation ids resolve to.
#pragma once

#include "play/play.h"

AKI_STATE_BEGIN
typedef struct aki_asset {
    aki_link link;
    uint32_t id;
    uint32_t motion;
    uint32_t is_graph;
} aki_asset;
AKI_STATE_END

static inline aki_asset *aki_asset_at(const aki_play *play, uint32_t asset) {
    return (aki_asset *)play->assets.records.items + asset;
}

static inline aki_chain aki_asset_chain(const aki_play *play) {
    return AKI_CHAIN(&play->assets, aki_asset, link);
}

// All zero if the id resolves to nothing.
aki_asset aki_asset_resolve(const aki_play *play, const char *id);

// `motion` is a clip or a graph, or NULL to remove the id.
ak_status aki_asset_set(aki_play *play, const char *id, const void *motion, bool is_graph);

// The same in two halves, of which the second cannot fail.
bool aki_assets_reserve(aki_play *play, uint32_t count);
void aki_asset_put(aki_play *play, uint32_t shelved_id, uint32_t shelved_motion, bool is_graph);
