#include "play/play.h"

#include "play/assets.h"
#include "play/control.h"
#include "play/graph_run.h"
#include "play/inertia.h"
#include "play/layer.h"
#include "play/model.h"
#include "play/modifier_instance.h"
#include "play/property_offsets.h"
#include "play/root_motion.h"
#include "play/smoothed_parameters.h"
#include "play/track.h"
#include "play/tween.h"

void aki_play_init(aki_play *play, aki_host *host, const aki_kernels *kernels) {
    *play = (aki_play){
        .host = host,
        .assets = AKI_POOL(&host->context, aki_asset),
        .asset_index = AKI_MAP(&host->context.allocator),
        .models = AKI_POOL_HASHED_UP_TO(&host->context, aki_model, control_count),
        .tracks = AKI_POOL_HASHED_UP_TO(&host->context, aki_track, rig),
        .controls = AKI_POOL_HASHED_UP_TO(&host->context, aki_control, chain),
        .modifier_instances = AKI_POOL(&host->context, aki_modifier_instance),
        .state_blocks = AKI_POOL(&host->context, aki_state_block),
        .tweens = AKI_POOL(&host->context, aki_tween),
        .runs = AKI_POOL(&host->context, aki_run),
        .outgoing_states = AKI_POOL(&host->context, aki_outgoing_state),
        .smoothed_parameters = AKI_POOL(&host->context, aki_smoothed_parameter),
        .layers = AKI_POOL(&host->context, aki_layer),
        .root_motions = AKI_POOL(&host->context, aki_root_motion),
        .inertias = AKI_POOL(&host->context, aki_inertia),
        .joint_offsets = AKI_POOL(&host->context, aki_joint_offset),
        .property_offsets = AKI_POOL(&host->context, aki_property_offset),
        .property_samples = AKI_ARRAY(aki_property_samples, &host->context.allocator),
        .sleeping_springs = AKI_ARRAY(aki_weak_node, &host->context.allocator),
        .kernels = kernels,
        .solvers = aki_solvers_for(kernels),
        .read_numbers = AKI_ARRAY(double, &host->context.allocator),
    };
}

void aki_play_visit(aki_play *play, aki_visitor *visitor) {
    aki_visit_pool(visitor, &play->assets);
    aki_visit_map(visitor, &play->asset_index);
    aki_visit_bytes(visitor, &play->asset_order, sizeof play->asset_order);
    aki_visit_pool(visitor, &play->models);
    aki_visit_bytes(visitor, &play->model_order, sizeof play->model_order);
    aki_visit_pool(visitor, &play->tracks);
    aki_visit_pool(visitor, &play->controls);
    aki_visit_pool(visitor, &play->modifier_instances);
    aki_visit_pool(visitor, &play->state_blocks);
    aki_visit_pool(visitor, &play->tweens);
    aki_visit_pool(visitor, &play->runs);
    aki_visit_pool(visitor, &play->outgoing_states);
    aki_visit_pool(visitor, &play->smoothed_parameters);
    aki_visit_pool(visitor, &play->layers);
    aki_visit_pool(visitor, &play->root_motions);
    aki_visit_pool(visitor, &play->inertias);
    aki_visit_pool(visitor, &play->joint_offsets);
    aki_visit_pool(visitor, &play->property_offsets);
    aki_visit_bytes(visitor, &play->awake_runs, sizeof play->awake_runs);
    aki_visit_bytes(visitor, &play->property_tracks, sizeof play->property_tracks);
}

void aki_play_free(aki_play *play) {
    aki_array_free(&play->read_numbers);
    aki_array_free(&play->sleeping_springs);
    aki_array_free(&play->property_samples);
    aki_pops_free(&play->pop_meter);
    aki_array_free(&play->for_poses.memory);
    aki_array_free(&play->for_steps.memory);
    aki_array_free(&play->for_inertia.memory);
}

static void destroy_tracks(aki_play *play, const aki_list *tracks) {
    while (*tracks != 0) {
        aki_track_destroy(play, *tracks);
    }
}

void aki_play_forget_node(aki_play *play, uint32_t node) {
    const aki_node *record = aki_node_at(play->host, node);
    aki_drop_tweens(play, node, NULL);
    if (record->node_class == AK_CLASS_ANIMATOR) {
        destroy_tracks(play, &record->payload);
    } else if (record->node_class == AK_CLASS_MODEL) {
        destroy_tracks(play, &aki_model_at(play, record->payload)->tracks);
        aki_root_motion_forget(play, record->payload);
        aki_model_remove(play, record->payload);
    } else if (record->node_class == AK_CLASS_IK_CONTROL) {
        aki_control_remove(play, record->payload);
    } else if (record->node_class == AK_CLASS_MODIFIER) {
        aki_instance_remove(play, record->payload);
    }
}
