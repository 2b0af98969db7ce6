// A crowd's records do not fit in a cache, and evaluating one model meets a dozen of them one after
// another. Here each is asked for while an earlier model is mixed, one link of the chain at a time.
#include "play/evaluate.h"

#include "base/memory.h"
#include "play/control.h"
#include "play/graph_run.h"
#include "play/layer.h"
#include "play/model.h"

void aki_prefetch_controls(const aki_play *play, uint32_t model, const uint32_t *controls,
                           uint32_t count, bool is_first) {
    aki_prefetch(aki_node_at(play->host, model)->transform.scale, 1);
    for (uint32_t i = 0; i < count; i++) {
        const aki_control *control = aki_control_at(play, controls[i]);
        aki_prefetch(&control->spring.goal, 1);
        aki_prefetch(&control->influence,
                     is_first ? sizeof *control - offsetof(aki_control, influence) : 1);
        if (!aki_spring_is_asleep(play, controls[i])) {
            aki_prefetch(&control->target, 1);
        }
    }
}

void aki_prefetch_targets(const aki_play *play, const uint32_t *controls, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const aki_control *control = aki_control_at(play, controls[i]);
        if (control->spring.is_moving || control->chain.needs_rotation) {
            aki_prefetch(&control->spring.since, 1);
        }
        if (control->owner != 0) { // a modifier's limb, which aims at a point
            aki_prefetch(&control->target, 1);
            aki_prefetch(aki_node_at(play->host, control->owner), 1);
        } else if (!control->smoothed || !aki_spring_is_asleep(play, controls[i])) {
            aki_prefetch(aki_node_at(play->host, control->target.node.slot), sizeof(aki_node));
        }
    }
}

static const aki_model *model_of(const aki_play *play, ak_node_id id) {
    return aki_model_at(play, aki_node_at(play->host, (uint32_t)id.bits)->payload);
}

static void prefetch_track(const aki_play *play, uint32_t slot) {
    const aki_track *track = aki_track_at(play, slot);
    aki_prefetch(track, offsetof(aki_track, state));
    aki_prefetch(&track->has_root_motion, 1); // the last that a pose reads
}

// What a track that has arrived leads to.
static void prefetch_beyond(const aki_play *play, const aki_track *track) {
    if (track->active.next != 0) {
        prefetch_track(play, track->active.next);
    }
    if (track->run != 0) {
        aki_prefetch(aki_run_at(play, track->run), offsetof(aki_run, side));
        aki_prefetch(&track->parameters, 1);
    }
}

static void prefetch_remaining(const aki_play *play, const aki_model *model) {
    AKI_EACH_IN_LIST (slot, aki_active_chain(play), model->active_tracks) {
        const aki_track *track = aki_track_at(play, slot);
        if (slot != model->active_tracks) {
            prefetch_beyond(play, track);
        }
        if (track->run != 0 && track->parameters != 0) {
            aki_prefetch(aki_property_at(play->host, track->parameters),
                         2 * sizeof(aki_named_value));
        }
    }
}

void aki_prefetch_ahead(const aki_play *play, const ak_node_id *models, size_t count) {
    if (count <= 5) {
        return;
    }
    aki_prefetch(aki_node_at(play->host, (uint32_t)models[5].bits), 1);
    aki_prefetch(model_of(play, models[4]), play->controls.live > 0 ? sizeof(aki_model) : 1);
    const aki_model *third = model_of(play, models[3]);
    if (third->active_tracks != 0) {
        prefetch_track(play, third->active_tracks);
    }
    if (third->layers != 0) {
        aki_prefetch(aki_layer_at(play, third->layers), sizeof(aki_layer));
    }
    const aki_model *second = model_of(play, models[2]);
    if (second->active_tracks != 0) {
        prefetch_beyond(play, aki_track_at(play, second->active_tracks));
    }
    prefetch_remaining(play, model_of(play, models[1]));
}
