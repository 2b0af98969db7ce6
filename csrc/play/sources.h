// The clips that a track is playing. Poses and properties are both mixed from these.
#pragma once

#include "play/track.h"
#include "pose/binding.h"

typedef struct aki_source {
    const aki_track *track;
    const ak_clip *clip;
    const ak_binding *binding; // NULL without a skeleton
    ak_time time;
    double weight;
} aki_source;

typedef void aki_source_visitor(void *context, const aki_source *source);

// A source without weight is visited too.
static inline void aki_each_source(const aki_play *play, const aki_track *track, ak_time when,
                                   aki_source_visitor *visit, void *context) {
    const aki_shelf *shelf = &play->host->shelf;
    if (track->clip != 0) {
        aki_source source = {
            .track = track,
            .clip = aki_played_clip(&track->head, aki_shelf_object(shelf, track->clip)),
            .binding = aki_shelf_object(shelf, track->binding),
            .time = aki_playhead_position(&track->head, when),
            .weight = aki_fade_linear(&track->weight, when),
        };
        visit(context, &source);
    }
}
