#include "play/track.h"

#include "base/hash.h"
#include "base/memory.h"
#include "host/scheduler.h"
#include "play/assets.h"
#include "play/load_warnings.h"
#include "play/model.h"
#include "pose/binding.h"
#include "pose/clip.h"

static aki_chain animator_chain(const aki_play *play) {
    return AKI_CHAIN(&play->tracks, aki_track, on_animator);
}

typedef struct binding_key {
    const ak_clip *clip;
    const ak_skeleton *skeleton;
} binding_key;

static bool binds(const void *object, const void *wanted) {
    const ak_binding *binding = object;
    const binding_key *key = wanted;
    return binding->clip == key->clip && binding->skeleton == key->skeleton;
}

// All tracks of one clip on one skeleton share a binding. Returns 0 once it has written the error.
static uint32_t shelve_binding(aki_host *host, binding_key key) {
    uint64_t hash = aki_hash_word(aki_hash_word(0, (uintptr_t)key.clip), (uintptr_t)key.skeleton);
    uint32_t slot = aki_shelf_find(&host->shelf, AKI_SHELF_BINDING, hash, binds, &key);
    if (slot != 0) {
        return slot;
    }
    aki_context *context = &host->context;
    ak_binding *binding =
        aki_binding_create(&context->allocator, key.clip, key.skeleton, &context->error);
    if (binding == NULL) {
        return 0;
    }
    slot = aki_shelf_add(&host->shelf, AKI_SHELF_BINDING, hash, binding);
    aki_release(binding);
    if (slot == 0) {
        (void)AKI_HOST_OUT_OF_MEMORY(host);
    }
    return slot;
}

static bool shelve_markers(aki_shelf *shelf, const aki_markers *markers, uint32_t *slot) {
    if (markers == NULL || markers->count == 0) {
        return true;
    }
    *slot = aki_shelve(shelf, markers);
    return *slot != 0;
}

// Everything about a load that can fail.
static ak_status prepare(aki_play *play, const aki_track_def *def, aki_track *track) {
    aki_host *host = play->host;
    if (aki_node_root(host, def->animator) != AKI_WORKSPACE) {
        return AKI_HOST_FAIL(host, AK_ERROR_STATE,
                             "the Animator of %.100s is outside the Workspace, so \"%.100s\" "
                             "cannot load",
                             aki_node_name(host, def->model), def->name);
    }
    track->clip = aki_asset_resolve(play, def->id);
    binding_key key = {aki_shelf_object(&host->shelf, track->clip),
                       aki_node_skeleton(play, def->model)};
    if (key.clip != NULL && key.skeleton != NULL) {
        track->binding = shelve_binding(host, key);
        if (track->binding == 0) {
            return host->context.error.status;
        }
    }
    track->id = aki_shelve_text(&host->shelf, def->id);
    track->name = aki_shelve_text(&host->shelf, def->name);
    bool ready = track->id != 0 && track->name != 0 &&
                 shelve_markers(&host->shelf, def->added_markers, &track->added_markers) &&
                 shelve_markers(&host->shelf, def->published_markers, &track->published_markers) &&
                 aki_pool_reserve(&play->tracks, 1) && aki_timers_reserve(host, 1);
    return ready ? AK_OK : AKI_HOST_OUT_OF_MEMORY(host);
}

static void note_track_count(aki_play *play, uint32_t model) {
    uint32_t count = 0;
    AKI_EACH_IN_LIST (track, aki_loaded_track_chain(play), aki_model_at(play, model)->tracks) {
        count++;
    }
    aki_raise(&play->needs.entries, count);
}

#define SHELVED_BY(track)                                                                          \
    {(track).binding, (track).clip,          (track).id,                                           \
     (track).name,    (track).added_markers, (track).published_markers}

ak_status aki_track_load(aki_play *play, const aki_track_def *def, uint32_t *track) {
    aki_host *host = play->host;
    aki_track record = {
        .hold = def->hold,
        .resume = def->resume,
        .fade_out = def->fade_out,
        .model = aki_node_at(host, def->model)->payload,
        .animator = def->animator,
        .animation = aki_weaken(host, def->animation),
        .rig = def->rig,
    };
    ak_status status = prepare(play, def, &record);
    if (status != AK_OK) {
        return status;
    }
    const ak_clip *clip = aki_shelf_object(&host->shelf, record.clip);
    const ak_binding *binding = aki_shelf_object(&host->shelf, record.binding);
    aki_playhead_set_loop(&record.head, host->now, clip, aki_clip_loop(clip));
    record.hold |= clip != NULL && clip->round_trip != NULL; // a sprite must show some frame
    record.has_properties =
        binding != NULL ? binding->has_spare_channels : ak_clip_channel_count(clip) > 0;
    play->property_tracks += record.has_properties;
    aki_model_at(play, record.model)->property_tracks += record.has_properties;
    record.priority = (int16_t)(clip != NULL ? clip->priority : AK_PRIORITY_ACTION);
    aki_playhead_set_speed(&record.head, host->now, 1);
    const uint32_t shelved[] = SHELVED_BY(record);
    for (size_t i = 0; i < AKI_COUNT_OF(shelved); i++) {
        aki_shelf_keep(&host->shelf, shelved[i]);
    }

    *track = aki_pool_add(&play->tracks);
    record.timer = aki_timer_add(host, AKI_TIMER_TRACK, *track);
    *aki_track_at(play, *track) = record;
    aki_list_append(aki_loaded_track_chain(play), &aki_model_at(play, record.model)->tracks,
                    *track);
    aki_list_append(animator_chain(play), &aki_node_at(host, def->animator)->payload, *track);
    note_track_count(play, record.model);
    aki_warn_of_silent_faults(play, def, *track);
    return AK_OK;
}

void aki_track_destroy(aki_play *play, uint32_t track) {
    aki_host *host = play->host;
    aki_track *record = aki_track_at(play, track);
    aki_model *model = aki_model_at(play, record->model);
    if (record->state != AKI_TRACK_IDLE) {
        aki_list_remove(aki_active_chain(play), &model->active_tracks, track);
    }
    aki_list_remove(aki_loaded_track_chain(play), &model->tracks, track);
    aki_list_remove(animator_chain(play), &aki_node_at(host, record->animator)->payload, track);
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
