#include "play/evaluate.h"

#include "play/influence.h"
#include "play/layer.h"
#include "play/model.h"
#include "play/properties.h"
#include "play/sources.h"

aki_frame aki_node_frame(const aki_play *play, uint32_t node) {
    aki_node_transform transform = aki_shown_transform(play, node);
    return aki_frame_of(aki_vec_from(transform.position), aki_quat_from(transform.rotation),
                        aki_vec_from(transform.scale));
}

aki_placement aki_joint_in_world(const aki_play *play, uint32_t model, aki_posture posture,
                                 uint32_t joint) {
    aki_frame to_world = aki_node_frame(play, model);
    aki_frame pivot = aki_model_frame(posture, (int32_t)joint);
    aki_frame offset = aki_part_offset(posture.skeleton, joint);
    aki_frame frame = aki_frame_out(&pivot, &offset);
    return (aki_placement){aki_point_out(&to_world, frame.position),
                           aki_normalized(aki_compose(to_world.rotation, frame.rotation))};
}

static void add_entry(void *context, const aki_source *source) {
    aki_entry **next = context;
    *(*next)++ = aki_entry_of(source);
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

static void mix_layers(const aki_play *play, aki_workspace *workspace, const aki_model *model,
                       aki_posture posture) {
    aki_begin_layers(posture.skeleton, workspace->scratch);
    AKI_EACH_IN_LIST (layer, aki_layer_chain(play), model->layers) {
        aki_layering layering = aki_layering_of(play, layer);
        if (layering.weight > 0) {
            uint32_t count = list_entries(play, model, layer, workspace->entries);
            aki_mix_layer(play->kernels, posture.skeleton, layering, workspace->entries, count,
                          posture.pose, workspace->scratch);
        }
    }
}

aki_posture aki_mix_tracks(const aki_play *play, aki_workspace *workspace, uint32_t model,
                           aki_local_pose *pose) {
    const aki_model *record = aki_model_at(play, aki_node_at(play->host, model)->payload);
    aki_posture posture = {aki_shelf_object(&play->host->shelf, record->skeleton), pose};
    uint32_t count = list_entries(play, record, 0, workspace->entries);
    aki_mix(play->kernels, posture.skeleton, workspace->entries, count, pose, workspace->scratch);
    if (record->layers != 0) {
        mix_layers(play, workspace, record, posture);
    }
    return posture;
}

static uint32_t list_children(const aki_host *host, uint32_t parent, ak_class node_class,
                              uint32_t *records) {
    uint32_t count = 0;
    AKI_EACH_IN_LIST (child, aki_siblings(host), aki_node_at(host, parent)->children) {
        if (aki_node_at(host, child)->node_class == node_class) {
            records[count++] = aki_node_at(host, child)->payload;
        }
    }
    return count;
}

uint32_t aki_list_influences(const aki_play *play, uint32_t model, ak_class node_class,
                             uint32_t *records) {
    const aki_host *host = play->host;
    uint32_t count = 0;
    AKI_EACH_IN_LIST (controller, aki_siblings(host), aki_node_at(host, model)->children) {
        if (!aki_is_live_controller(host, controller)) {
            continue;
        }
        // A modifier's limbs come first, so that a control of the user's own has the last word.
        AKI_EACH_IN_LIST (child, aki_siblings(host), aki_node_at(host, controller)->children) {
            if (node_class == AK_CLASS_IK_CONTROL &&
                aki_node_at(host, child)->node_class == AK_CLASS_MODIFIER) {
                count += list_children(host, child, node_class, records + count);
            }
        }
        count += list_children(host, controller, node_class, records + count);
    }
    return count;
}

aki_posture aki_evaluate(const aki_play *play, aki_workspace *workspace, uint32_t model,
                         aki_local_pose *pose) {
    aki_posture posture = aki_mix_tracks(play, workspace, model, pose);
    if (play->uses.live > 0) {
        aki_apply_modifiers(play, workspace, model, posture);
    }
    if (play->controls.live > 0) {
        aki_run_controls(play, workspace, model, posture, 0);
    }
    return posture;
}
