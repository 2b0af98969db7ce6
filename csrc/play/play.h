// Playback: what animation ids resolve to, the models that are posed, and the tracks on them.
#pragma once

#include "host/host.h"

typedef struct aki_play {
    aki_host *host;
    aki_pool assets;
    aki_map asset_index;
    aki_list asset_order;
    aki_pool models;
    aki_list model_order;
    aki_pool tracks;

    uint32_t most_tracks_on_a_model; // ever; not state, it only sizes scratch memory
} aki_play;

void aki_play_init(aki_play *play, aki_host *host);
void aki_play_visit(aki_play *play, aki_visitor *visitor);

// Lets go of what belongs to a dying node.
void aki_play_forget_node(aki_play *play, uint32_t node);
