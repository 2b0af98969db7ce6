#include "play/evaluate.h"

#include "play/inertia.h"
#include "play/layer.h"
#include "play/model.h"
#include "play/sources.h"

static void add_entry(void *context, const aki_source *source) {
    aki_entry **next = context;
    aki_fill_entry((*next)++, source);
}

static uint32_t list_entries(const aki_play *play, const aki_model *model, uint32_t layer,
                             aki_entry *entries) {
    aki_entry *end = entries;
    AKI_EACH_IN_LIST (track, aki_active_chain(play), model->active_tracks) {
        if (aki_track_at(play, track)->layer == layer) {
            aki_each_source(play, aki_track_at(play, track), play->host->now, add_entry, &end);
        }
    }
    return (uint32_t)(end - entries);
}

static bool has_replacing_layer(const aki_play *play, const aki_model *model) {
    AKI_EACH_IN_LIST (layer, aki_layer_chain(play), model->layers) {
        if (aki_layer_def(play, layer)->mode == AK_LAYER_REPLACE) {
            return true;
        }
    }
    return false;
}

static void mix_layers(const aki_play *play, aki_workspace *workspace, const aki_model *model,
                       uint32_t last, bool keeps_weight, aki_posture posture) {
    AKI_EACH_IN_LIST (layer, aki_layer_chain(play), model->layers) {
        aki_layering layering = aki_layering_of(play, layer);
        layering.keeps_weight = keeps_weight;
        if (layering.weight > 0) {
            uint32_t count = list_entries(play, model, layer, workspace->entries);
            aki_mix_layer(play->kernels, posture.skeleton, layering, workspace->entries, count,
                          posture.pose, workspace->scratch);
        }
        if (model->inertias != 0) {
            aki_apply_inertias(play, model, layer, posture.pose);
        }
        if (layer == last) {
            break;
        }
    }
}

aki_posture aki_mix_up_to(const aki_play *play, aki_workspace *workspace, const aki_model *model,
                          uint32_t last, aki_local_pose *pose) {
    aki_posture posture = {aki_shelf_object(&play->host->shelf, model->skeleton), pose};
    uint32_t count = list_entries(play, model, 0, workspace->entries);
    bool has_layers = model->layers != 0 && last != 0;
    bool keeps_weight = has_layers && has_replacing_layer(play, model);
    (keeps_weight ? aki_mix_base : aki_mix)(play->kernels, posture.skeleton, workspace->entries,
                                            count, pose, workspace->scratch);
    if (model->inertias != 0) {
        aki_apply_inertias(play, model, 0, pose);
    }
    if (has_layers) {
        mix_layers(play, workspace, model, last, keeps_weight, posture);
    }
    return posture;
}

aki_posture aki_mix_tracks(const aki_play *play, aki_workspace *workspace, uint32_t model,
                           aki_local_pose *pose) {
    const aki_model *record = aki_model_at(play, aki_node_at(play->host, model)->payload);
    return aki_mix_up_to(play, workspace, record, UINT32_MAX, pose);
}

static bool has_layer_on(const aki_play *play, const aki_model *model, const float *mask,
                         uint32_t slot_count) {
    AKI_EACH_IN_LIST (layer, aki_layer_chain(play), model->layers) {
        aki_layering layering = aki_layering_of(play, layer);
        for (uint32_t slot = 0; layering.weight > 0 && slot < slot_count; slot++) {
            if (layering.mask[slot] * mask[slot] != 0) {
                return true;
            }
        }
    }
    return false;
}

aki_posture aki_mix_joints(const aki_play *play, aki_workspace *workspace, uint32_t model,
                           const float *mask, aki_local_pose *pose) {
    const aki_model *record = aki_model_at(play, aki_node_at(play->host, model)->payload);
    const ak_skeleton *skeleton = aki_shelf_object(&play->host->shelf, record->skeleton);
    if (record->inertias != 0 || has_layer_on(play, record, mask, skeleton->joint_count)) {
        return aki_mix_up_to(play, workspace, record, UINT32_MAX, pose);
    }
    uint32_t count = list_entries(play, record, 0, workspace->entries);
    aki_mix_part(play->kernels, skeleton, mask, workspace->entries, count, pose,
                 workspace->scratch);
    return (aki_posture){skeleton, pose};
}
