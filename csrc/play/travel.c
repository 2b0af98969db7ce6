#include "play/travel.h"

#include "play/inertia.h"
#include "play/layer.h"
#include "play/sources.h"

// Shares ------------------------------------------------------------------------------------------

static inline void each_source_in(const aki_travel_blend *blend, aki_source_visitor *visit,
                                  void *context) {
    AKI_EACH_IN_LIST (track, aki_active_chain(blend->play), blend->model->active_tracks) {
        aki_each_source(blend->play, aki_track_at(blend->play, track), blend->middle, visit,
                        context);
    }
}

static void add_claim(void *context, const aki_source *source) {
    aki_root_claims *found = context;
    if (source->track->layer == found->layer && !source->additive &&
        (aki_has_channel(source->binding, found->slot, AKI_TRANSLATION) ||
         aki_has_channel(source->binding, found->slot, AKI_ROTATION))) {
        found->above += source->track->priority > found->priority ? source->weight : 0;
        found->beside += source->track->priority == found->priority ? source->weight : 0;
    }
}

static double coverage(const aki_travel_blend *blend, uint32_t slot, uint32_t layer) {
    aki_root_claims found = {slot, layer, AK_PRIORITY_CORE, 0, 0};
    each_source_in(blend, add_claim, &found);
    return found.above + found.beside < 1 ? found.above + found.beside : 1;
}

// How much of what the tracks of layer `own` do to the root is left once every layer has acted.
static double share_after_layers(const aki_travel_blend *blend, uint32_t slot, uint32_t own) {
    const aki_play *play = blend->play;
    double share = own == 0;
    double below = coverage(blend, slot, 0);
    AKI_EACH_IN_LIST (layer, aki_layer_chain(play), blend->model->layers) {
        const aki_layer *record = aki_layer_at(play, layer);
        const aki_layer_binding *binding = aki_shelf_object(&play->host->shelf, record->binding);
        double strength = binding->mask[slot] * aki_fade_linear(&record->weight, blend->middle);
        double weight = strength > 0 ? strength * coverage(blend, slot, layer) : 0;
        double added = layer == own ? strength : 0;
        ak_layer_mode mode = binding->config->def.mode;
        if (mode == AK_LAYER_OVERRIDE) {
            share = share * (1 - weight) + added;
            below += (1 - below) * weight;
        } else if (mode == AK_LAYER_REPLACE && weight > 0) {
            share = (share * below + added) / (below + weight);
            below += weight;
        } else if (mode == AK_LAYER_ADD) {
            share += added;
        }
    }
    return share;
}

// Sources mostly have the same root, layer and priority as the one before, and so its share.
static double share_of(aki_travel_blend *blend, const aki_track *track, uint32_t slot) {
    aki_root_claims *found = &blend->claims;
    if (blend->travelling == 0 || found->slot != slot || found->layer != track->layer ||
        found->priority != track->priority) {
        *found = (aki_root_claims){slot, track->layer, track->priority, 0, 0};
        each_source_in(blend, add_claim, found);
        double left = found->above < 1 ? 1 - found->above : 0;
        blend->share = found->beside > left ? left / found->beside : 1;
        if (blend->model->layers != 0) {
            blend->share *= share_after_layers(blend, slot, track->layer);
        }
    }
    return blend->share;
}

// Strides -----------------------------------------------------------------------------------------

static aki_stride repeat(aki_stride stride, int64_t times) {
    aki_stride total = AKI_NO_STRIDE;
    stride = times < 0 ? aki_stride_back(stride) : stride;
    for (times = times < 0 ? -times : times; times > 0; times /= 2) {
        total = times % 2 == 1 ? aki_stride_then(total, stride) : total;
        stride = aki_stride_then(stride, stride);
    }
    return total;
}

static inline void travel_to(aki_travel_blend *blend, aki_traveller *traveller,
                             aki_clip_time time) {
    aki_stride before = traveller->stride;
    aki_stride after = traveller->stride = aki_stride_at(traveller->ground, time.position);
    if (time.laps != traveller->time.laps) {
        after = aki_stride_then(
            repeat(aki_lap_stride(traveller->ground), time.laps - traveller->time.laps), after);
    }
    traveller->time = time;
    aki_stride stride = aki_stride_between(before, after);
    blend->shift = aki_add(blend->shift, aki_times(stride.shift, traveller->share));
    blend->angle += traveller->share * aki_yaw_angle(stride.turn);
}

static void add_source(void *context, const aki_source *source) {
    aki_travel_blend *blend = context;
    const aki_ground *ground = source->binding->ground;
    int32_t slot = ground != NULL ? aki_travelling_slot(ground) : -1;
    if (slot < 0 || source->additive || source->weight == 0) {
        return;
    }
    uint32_t index = blend->travelling;
    aki_traveller spare;
    aki_traveller *traveller = index < AKI_KEPT_TRAVELLERS ? &blend->kept[index] : &spare;
    aki_clip_time from = aki_source_time(source, blend->start);
    if (index >= blend->kept_count || traveller->ground != ground ||
        traveller->time.position != from.position) {
        traveller->stride = aki_stride_at(ground, from.position);
    }
    traveller->ground = ground;
    traveller->head = source->head;
    traveller->share = source->weight * share_of(blend, source->track, (uint32_t)slot);
    traveller->time = from;
    travel_to(blend, traveller, aki_source_time(source, blend->end));
    blend->travelling++;
}

// Whether no weight changes after the middle of the span. A graph's may at any time.
static bool has_settled(const aki_travel_blend *blend) {
    const aki_play *play = blend->play;
    bool settled = true;
    AKI_EACH_IN_LIST (slot, aki_active_chain(play), blend->model->active_tracks) {
        const aki_track *track = aki_track_at(play, slot);
        settled &= track->run == 0 && aki_fade_end(&track->weight) <= blend->middle;
    }
    AKI_EACH_IN_LIST (slot, aki_layer_chain(play), blend->model->layers) {
        settled &= aki_fade_end(&aki_layer_at(play, slot)->weight) <= blend->middle;
    }
    return settled;
}

void aki_blend_travel(aki_travel_blend *blend, ak_time start, ak_time end) {
    blend->start = start;
    blend->middle = start + (end - start) / 2;
    blend->end = end;
    blend->shift = (aki_vec){0, 0, 0};
    blend->angle = 0;
    if (blend->is_steady) {
        for (uint32_t i = 0; i < blend->kept_count; i++) {
            travel_to(blend, &blend->kept[i], aki_playhead_time(blend->kept[i].head, end));
        }
    } else {
        blend->travelling = 0;
        each_source_in(blend, add_source, blend);
        bool fits = blend->travelling <= AKI_KEPT_TRAVELLERS;
        blend->kept_count = fits ? blend->travelling : AKI_KEPT_TRAVELLERS;
        blend->is_steady = fits && has_settled(blend);
    }
    if (blend->model->inertias != 0) {
        aki_add_inertial_travel(blend->play, blend->model, start, end, &blend->shift,
                                &blend->angle);
    }
}
