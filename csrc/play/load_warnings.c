#include "play/load_warnings.h"

#include "base/nearest.h"
#include "host/events.h"
#include "play/assets.h"
#include "play/model.h"
#include "play/property_mixer.h"
#include "pose/binding.h"

void aki_warn_of_missing_asset(aki_play *play, const char *name, const char *id) {
    aki_nearest nearest = {.typed = id};
    AKI_EACH_IN_LIST (asset, aki_asset_chain(play), play->asset_order) {
        aki_nearest_offer(&nearest,
                          aki_shelf_chars(&play->host->shelf, aki_asset_at(play, asset)->id));
    }
    aki_warn(play->host, "\"%.100s\" moves nothing: no asset has the id \"%.200s\"%s", name, id,
             aki_nearest_hint(&nearest));
}

static void warn_of_late_marker(aki_host *host, const aki_track_def *def, const ak_clip *clip) {
    const aki_markers *added = def->added_markers;
    uint32_t late = aki_markers_from(added, clip->length + 1);
    if (late < added->count) {
        aki_warn(host,
                 "marker \"%.100s\" of \"%.100s\" never fires: it is at %.9g s, and the clip ends "
                 "at %.9g s",
                 added->items[late].name, def->name, ak_to_seconds(added->items[late].time),
                 ak_to_seconds(clip->length));
    }
}

static void warn_of_absent_marker(aki_host *host, const aki_track_def *def, const ak_clip *clip) {
    for (uint32_t i = 0; i < def->published_markers->count; i++) {
        aki_nearest nearest = {.typed = def->published_markers->items[i].name};
        if (aki_markers_have(clip->markers, nearest.typed) ||
            aki_markers_have(def->added_markers, nearest.typed)) {
            continue;
        }
        for (uint32_t known = 0; known < clip->markers->count; known++) {
            aki_nearest_offer(&nearest, clip->markers->items[known].name);
        }
        aki_warn(host, "marker \"%.100s\" of \"%.100s\" never fires: its clip has none so named%s",
                 nearest.typed, def->name, aki_nearest_hint(&nearest));
        return;
    }
}

// Returns whether any channel is for a node below the model.
static bool check_targets(aki_play *play, const aki_track_def *def, const ak_clip *clip) {
    const ak_skeleton *skeleton = aki_node_skeleton(play, def->model);
    const ak_channel *missing = NULL;
    bool moves_nodes = false;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ak_channel *channel = &clip->channels[i];
        if (channel->target[0] == '\0' ||
            (skeleton != NULL && aki_skeleton_find(skeleton, channel->target) >= 0)) {
            continue;
        }
        if (aki_find_target_node(play->host, def->model, channel->target) != 0) {
            moves_nodes = true;
        } else if (missing == NULL && aki_channel_property(channel) == AKI_OTHER_PROPERTY) {
            missing = channel;
        }
    }
    if (missing != NULL) {
        aki_warn(
            play->host, "\"%.100s\" skips %.100s of \"%.100s\": %.100s has no such joint or node",
            def->name, missing->property, missing->target, aki_node_name(play->host, def->model));
    }
    return moves_nodes;
}

void aki_warn_of_silent_faults(aki_play *play, const aki_track_def *def, uint32_t track) {
    aki_host *host = play->host;
    const ak_clip *clip = aki_shelf_object(&host->shelf, aki_track_at(play, track)->clip);
    if (clip == NULL) {
        aki_warn_of_missing_asset(play, def->name, def->id);
        return;
    }
    if (def->published_markers != NULL) {
        warn_of_late_marker(host, def, clip);
        warn_of_absent_marker(host, def, clip);
    }
    const ak_binding *binding = aki_shelf_object(&host->shelf, aki_track_at(play, track)->binding);
    bool moves_nodes = aki_track_at(play, track)->has_properties && check_targets(play, def, clip);
    ak_error misfit;
    if (binding != NULL && !moves_nodes && !binding->fits &&
        !ak_clip_fits(clip, binding->skeleton, &misfit)) {
        aki_warn(host, "\"%.100s\" may be for another skeleton than that of %.100s: %.200s",
                 def->name, aki_node_name(host, def->model), misfit.message);
    }
}
