#include "play/track.h"

#include "base/memory.h"
#include "host/scheduler.h"
#include "play/assets.h"
#include "play/bindings.h"
#include "play/graph_run.h"
#include "play/group_sync.h"
#include "play/inertia.h"
#include "play/load_warnings.h"
#include "play/model.h"
#include "play/root_motion.h"
#include "play/sources.h"
#include "play/windows.h"

static bool shelve_markers(aki_shelf *shelf, const aki_markers *markers, uint32_t *slot) {
    if (markers == NULL || markers->count == 0) {
        return true;
    }
    *slot = aki_shelve(shelf, markers);
    return *slot != 0;
}

static ak_status bind(aki_play *play, const aki_track_def *def, bool is_graph, aki_track *track) {
    aki_host *host = play->host;
    aki_binding_key key = {aki_shelf_object(&host->shelf, track->motion),
                           aki_node_skeleton(play, def->model), -1, 0};
    if (key.motion == NULL || key.skeleton == NULL) {
        return AK_OK;
    }
    if (def->options->root_motion != NULL) {
        ak_error cause;
        key.root = ak_skeleton_find(key.skeleton, def->options->root_motion, &cause);
        if (key.root < 0) {
            return AKI_HOST_FAIL(host, cause.status, "root_motion of \"%.100s\": %.300s", def->name,
                                 cause.message);
        }
        key.axes =
            def->options->root_motion_axes | (def->options->root_motion_turns ? 0 : AKI_KEEPS_TURN);
        track->has_root_motion = true;
    }
    track->binding =
        is_graph ? aki_shelve_graph_binding(host, key) : aki_shelve_clip_binding(host, key);
    return track->binding != 0 ? AK_OK : AK_ERROR_MEMORY;
}

// Everything about a load that can fail.
static ak_status prepare(aki_play *play, const aki_track_def *def, bool is_graph,
                         aki_track *track) {
    aki_host *host = play->host;
    if (aki_node_root(host, def->animator) != AKI_WORKSPACE) {
        return AKI_HOST_FAIL(host, AK_ERROR_STATE,
                             "the Animator of %.100s is outside the Workspace, so \"%.100s\" "
                             "cannot load",
                             aki_node_name(host, def->model), def->name);
    }
    ak_status status = bind(play, def, is_graph, track);
    if (status != AK_OK) {
        return status;
    }
    track->id = aki_shelve_text(&host->shelf, def->id);
    track->name = aki_shelve_text(&host->shelf, def->name);
    const ak_graph *graph = is_graph ? aki_shelf_object(&host->shelf, track->motion) : NULL;
    track->windows.any = def->windows != NULL || (graph != NULL && graph->has_windows);
    track->windows.added = def->windows != NULL ? aki_shelve(&host->shelf, def->windows) : 0;
    bool syncs = def->options->sync_count > 0 && track->motion != 0;
    if (syncs) {
        track->sync = aki_shelve_bank_sync(host, def, aki_shelf_object(&host->shelf, track->motion),
                                           is_graph);
    }
    bool ready = (!syncs || track->sync != 0) &&
                 (def->windows == NULL || track->windows.added != 0) && track->id != 0 &&
                 track->name != 0 &&
                 shelve_markers(&host->shelf, def->added_markers, &track->added_markers) &&
                 shelve_markers(&host->shelf, def->published_markers, &track->published_markers) &&
                 aki_pool_reserve(&play->tracks, 1) && aki_timers_reserve(host, 1) &&
                 aki_pool_reserve(&play->root_motions, track->has_root_motion) &&
                 (!is_graph || aki_run_reserve(play, graph));
    return ready ? AK_OK : AKI_HOST_OUT_OF_MEMORY(host);
}

void aki_note_entry_count(aki_play *play, uint32_t model, const char *unloaded_id) {
    size_t count = 0;
    if (unloaded_id != NULL) {
        aki_asset asset = aki_asset_resolve(play, unloaded_id);
        count = asset.is_graph
                    ? aki_most_sources(aki_shelf_object(&play->host->shelf, asset.motion))
                    : 1;
    }
    AKI_EACH_IN_LIST (track, aki_loaded_track_chain(play), aki_model_at(play, model)->tracks) {
        uint32_t run = aki_track_at(play, track)->run;
        count += run != 0 ? aki_most_sources(aki_run_graph(play, aki_run_at(play, run))) : 1;
    }
    aki_keep_max(&play->needs.entries, count);
}

// Takes what a track plays by default from its clips: the lowest priority, if there are several.
static void take_defaults(aki_play *play, aki_track *record) {
    record->priority = AK_PRIORITY_ACTION;
    aki_bound_clip bound;
    for (uint32_t i = 0; aki_track_clip(play, record, i, &bound); i++) {
        if (i == 0 || bound.clip->priority < record->priority) {
            record->priority = (int16_t)bound.clip->priority;
        }
        record->has_properties |= bound.binding != NULL ? bound.binding->has_spare_channels
                                                        : bound.clip->channel_count > 0;
    }
    play->property_tracks += record->has_properties;
    aki_model_at(play, record->model)->property_tracks += record->has_properties;
    if (record->run == 0) {
        const ak_clip *clip = aki_shelf_object(&play->host->shelf, record->motion);
        aki_playhead_set_loop(&record->head, play->host->now, clip, aki_clip_loop(clip));
        aki_playhead_set_speed(&record->head, play->host->now, 1);
        record->hold |= clip != NULL && clip->round_trip != NULL; // a sprite must show some frame
    }
}

#define SHELVED_BY(track)                                                                          \
    {(track).binding, (track).motion,        (track).id,                                           \
     (track).name,    (track).added_markers, (track).published_markers,                            \
     (track).sync,    (track).windows.added}

ak_status aki_track_load(aki_play *play, const aki_track_def *def, uint32_t *track) {
    aki_host *host = play->host;
    aki_asset asset = def->is_loading ? (aki_asset){0} : aki_asset_resolve(play, def->id);
    aki_track record = {
        .motion = asset.motion,
        .is_loading = def->is_loading,
        .hold = def->options->hold,
        .resume = def->options->resume,
        .in_parent_space = def->options->transform_space == AK_TRANSFORM_IN_PARENT,
        .fade_out = def->options->fade_out,
        .model = aki_node_at(host, def->model)->payload,
        .animator = def->animator,
        .animation = aki_weak_ref(host, def->animation),
        .rig = def->rig,
    };
    ak_status status = prepare(play, def, asset.is_graph, &record);
    if (status != AK_OK) {
        return status;
    }
    const uint32_t shelved[] = SHELVED_BY(record);
    for (size_t i = 0; i < AKI_COUNT_OF(shelved); i++) {
        aki_shelf_keep(&host->shelf, shelved[i]);
    }

    *track = aki_pool_add(&play->tracks);
    record.timer = aki_timer_add(host, AKI_TIMER_TRACK, *track);
    *aki_track_at(play, *track) = record;
    aki_list_append(aki_loaded_track_chain(play), &aki_model_at(play, record.model)->tracks,
                    *track);
    aki_list_append(aki_animator_track_chain(play), &aki_node_at(host, def->animator)->payload,
                    *track);
    if (asset.is_graph) {
        aki_run_add(play, *track);
    }
    if (record.has_root_motion) {
        aki_root_motion_add_track(play, record.model);
    }
    take_defaults(play, aki_track_at(play, *track));
    aki_note_entry_count(play, record.model, NULL);
    if (!def->is_loading) {
        aki_warn_of_load_mistakes(play, def, *track);
    }
    return AK_OK;
}

// Gives a track the playhead and priority of its new clip, but for what `before` had been set to.
static void take_late_clip(aki_play *play, aki_track *record, const aki_track *before) {
    const ak_clip *clip = aki_shelf_object(&play->host->shelf, record->motion);
    ak_time now = play->host->now;
    record->head = (aki_playhead){0};
    take_defaults(play, record);
    if (before->keeps_priority) {
        record->priority = before->priority;
    }
    if (before->keeps_loop) {
        aki_playhead_set_loop(&record->head, now, clip, before->head.loop);
    }
    aki_playhead_set_speed(&record->head, now, before->head.speed);
    if (record->state != AKI_TRACK_IDLE && clip != NULL) {
        aki_playhead_start(&record->head, now, before->head.speed);
    }
}

ak_status aki_track_finish_loading(aki_play *play, uint32_t track) {
    aki_host *host = play->host;
    const aki_track before = *aki_track_at(play, track);
    if (!before.is_loading) {
        return AK_OK;
    }
    const char *id = aki_shelf_chars(&host->shelf, before.id);
    aki_asset asset = aki_asset_resolve(play, id);
    if (asset.is_graph) {
        return AKI_HOST_FAIL(host, AK_ERROR_STATE,
                             "\"%.200s\" is a graph, and only a clip can load late", id);
    }
    aki_track_def def = {.model = aki_model_at(play, before.model)->node,
                         .id = id,
                         .name = id,
                         .options = &(ak_anim_def){0}};
    aki_track loaded = before;
    loaded.motion = asset.motion;
    ak_status status = bind(play, &def, false, &loaded);
    if (status != AK_OK) {
        return status;
    }
    aki_root_motion_flush(play, before.model);
    aki_shelf_keep(&host->shelf, loaded.motion);
    aki_shelf_keep(&host->shelf, loaded.binding);
    loaded.is_loading = loaded.keeps_loop = loaded.keeps_priority = false;
    *aki_track_at(play, track) = loaded;
    take_late_clip(play, aki_track_at(play, track), &before);
    aki_track_reschedule(play, track);
    aki_warn_of_load_mistakes(play, &def, track);
    return AK_OK;
}

void aki_track_destroy(aki_play *play, uint32_t track) {
    aki_host *host = play->host;
    aki_track *record = aki_track_at(play, track);
    aki_model *model = aki_model_at(play, record->model);
    aki_windows_close(play, track);
    aki_root_motion_flush(play, record->model);
    aki_inertia_release(play, track, 0);
    if (record->has_root_motion) {
        aki_root_motion_remove_track(play, record->model);
    }
    if (record->run != 0) {
        aki_run_remove(play, record->run);
    }
    if (record->state != AKI_TRACK_IDLE) {
        aki_list_remove(aki_active_chain(play), &model->active_tracks, track);
    }
    aki_list_remove(aki_loaded_track_chain(play), &model->tracks, track);
    aki_list_remove(aki_animator_track_chain(play), &aki_node_at(host, record->animator)->payload,
                    track);
    play->property_tracks -= record->has_properties;
    model->property_tracks -= record->has_properties;
    aki_properties_clear(host, &record->parameters);
    aki_timer_remove(host, record->timer);
    const uint32_t shelved[] = SHELVED_BY(*record);
    for (size_t i = 0; i < AKI_COUNT_OF(shelved); i++) {
        aki_shelf_drop(&host->shelf, shelved[i]);
    }
    aki_pool_remove(&play->tracks, track);
}

void aki_destroy_ended_tracks(aki_play *play) {
    if (!play->has_ended_tracks) {
        return;
    }
    play->has_ended_tracks = false;
    AKI_EACH_SLOT (track, &play->tracks) {
        const aki_track *record = aki_track_at(play, track);
        if (record->dies_when_ended && record->state == AKI_TRACK_IDLE) {
            aki_track_destroy(play, track);
        }
    }
}
