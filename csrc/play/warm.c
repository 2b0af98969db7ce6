// A crowd's records do not fit in a cache, and evaluating one model meets a dozen of them one after
// another. Here a batch of models is walked in short loops, so that their waits overlap.
#include "play/evaluate.h"

#include "base/memory.h"
#include "play/control.h"
#include "play/graph_run.h"
#include "play/layer.h"
#include "play/model.h"

static void warm_tracks(const aki_play *play, const aki_model *model) {
    AKI_EACH_IN_LIST (slot, aki_active_chain(play), model->active_tracks) {
        const aki_track *track = aki_track_at(play, slot);
        aki_prefetch(track, sizeof *track);
        if (track->run != 0) {
            aki_prefetch(aki_run_at(play, track->run), sizeof(aki_run));
        }
        if (track->run != 0 && track->parameters != 0) {
            aki_prefetch(aki_property_at(play->host, track->parameters),
                         2 * sizeof(aki_named_value));
        }
    }
    if (model->layers != 0) {
        aki_prefetch(aki_layer_at(play, model->layers), sizeof(aki_layer));
    }
}

static void warm_controls(const aki_play *play, uint32_t model, uint32_t *controls) {
    uint32_t count = aki_list_influences(play, model, AK_CLASS_IK_CONTROL, controls);
    for (uint32_t i = 0; i < count; i++) {
        const aki_control *control = aki_control_at(play, controls[i]);
        aki_prefetch(control, sizeof *control);
        aki_prefetch(aki_node_at(play->host, control->target.node.slot), 1);
    }
}

void aki_warm(const aki_play *play, aki_workspace *workspace, const ak_node_id *models,
              uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const aki_node *node = aki_node_at(play->host, (uint32_t)models[i].bits);
        warm_tracks(play, aki_model_at(play, node->payload));
    }
    for (uint32_t i = 0; i < count && play->controls.live > 0; i++) {
        warm_controls(play, (uint32_t)models[i].bits, workspace->controls);
    }
}
