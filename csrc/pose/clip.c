#include "pose/clip.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sized.h"
#include "pose/keys.h"
#include "pose/namespaces.h"

#include <stdlib.h>
#include <string.h>

void ak_channel_init(ak_channel *channel, size_t size) {
    aki_sized_write(channel, size, &(ak_channel){0}, sizeof *channel);
}

const char *aki_property_name(aki_property property) {
    static const char *const names[AKI_JOINT_PROPERTIES] = {"translation", "rotation", "scale"};
    return names[property];
}

aki_property aki_channel_property(const ak_channel *channel) {
    for (int i = 0; i < AKI_JOINT_PROPERTIES && channel->target[0] != '\0'; i++) {
        if (strcmp(channel->property, aki_property_name(i)) == 0) {
            return (aki_property)i;
        }
    }
    return AKI_OTHER_PROPERTY;
}

// The caller's channels are as large as its headers made them, which the first one tells.
static bool read_channel(ak_error *error, const ak_clip_def *def, uint32_t index,
                         ak_channel *channel) {
    *channel = (ak_channel){0};
    const char *given = (const char *)def->channels + index * def->channels->size;
    return aki_sized_read(error, "ak_channel", channel, sizeof *channel, given);
}

static bool is_named(const ak_channel *channel, const char *property) {
    return strcmp(channel->property, property) == 0;
}

ak_channel_kind aki_implied_kind(const ak_channel *channel) {
    if (is_named(channel, "frame") || is_named(channel, "clip_frame")) {
        return AK_KIND_INDEX;
    }
    return is_named(channel, "rotation") ? AK_KIND_ROTATION : AK_KIND_NUMBERS;
}

static ak_channel_kind kind_of(const ak_channel *channel) {
    return channel->kind != AK_KIND_NUMBERS ? channel->kind : aki_implied_kind(channel);
}

static bool is_vector(const ak_channel *channel) {
    return is_named(channel, "translation") || is_named(channel, "position") ||
           is_named(channel, "scale");
}

static uint32_t required_width(const ak_channel *channel) {
    switch (kind_of(channel)) {
    case AK_KIND_NUMBERS:
        return is_vector(channel) ? 3 : channel->keys.width;
    case AK_KIND_ROTATION:
        return channel->keys.width == 3 ? 3 : 4;
    case AK_KIND_COLOR:
        return 4;
    default:
        return 1;
    }
}

static bool check_channel_keys(ak_error *error, const ak_channel *channel) {
    const ak_keys *keys = &channel->keys;
    if (!aki_check_keys(error, keys) ||
        !aki_check_range(error, "the kind", channel->kind, AK_KIND_NUMBERS, AK_KIND_INDEX)) {
        return false;
    }
    ak_channel_kind kind = kind_of(channel);
    if (is_vector(channel) ? kind != AK_KIND_NUMBERS
                           : is_named(channel, "rotation") && kind != AK_KIND_ROTATION) {
        aki_describe(error, AK_ERROR_ARGUMENT, "it cannot be of another kind");
        return false;
    }
    if (keys->width != required_width(channel)) {
        aki_describe(error, AK_ERROR_ARGUMENT, "each value must have %u number%s, got %u",
                     required_width(channel),
                     kind == AK_KIND_ROTATION      ? "s, or 3 Euler angles"
                     : required_width(channel) > 1 ? "s"
                                                   : "",
                     keys->width);
        return false;
    }
    return kind != AK_KIND_ROTATION || keys->width == 3 ||
           aki_check_rotations(error, keys->values, keys->count);
}

static bool check_channel(ak_error *error, const ak_channel *channel) {
    if (!aki_check_text(error, "a channel's target", channel->target) ||
        !aki_check_name(error, "a channel's property", channel->property)) {
        return false;
    }
    ak_error cause;
    if (!check_channel_keys(&cause, channel)) {
        aki_describe(error, cause.status, "%.100s of \"%.100s\": %s", channel->property,
                     channel->target, cause.message);
        return false;
    }
    return true;
}

static bool check_def(ak_error *error, const ak_clip_def *def) {
    if (def->channel_count > AK_MAX_CHANNELS) {
        aki_describe(error, AK_ERROR_LIMIT, "%u channels; the limit is %d", def->channel_count,
                     AK_MAX_CHANNELS);
        return false;
    }
    return aki_check_range(error, "the priority", def->priority, AK_PRIORITY_CORE,
                           AK_PRIORITY_ACTION4) &&
           (!def->has_length || aki_check_duration(error, "the length", def->length)) &&
           (def->channel_count == 0 || aki_check_pointer(error, "channels", def->channels));
}

// An array that has been packed, and where.
typedef struct packed_array {
    const void *data;
    size_t bytes;
    size_t start;
} packed_array;

// Copies arrays to the tail of a clip, hashing them on the way. Without a clip, it only measures.
// Equal arrays are stored once: most channels share their times, and many their names and values.
typedef struct packer {
    ak_clip *clip;
    size_t size;
    packed_array *recent; // REMEMBERED_ARRAYS of them, by hash
} packer;

enum {
    REMEMBERED_ARRAYS = 512
};

static const void *pack(packer *to, const void *data, size_t bytes) {
    if (data == NULL || bytes == 0) {
        return NULL;
    }
    packed_array *like = &to->recent[aki_hash_bytes(0, data, bytes) % REMEMBERED_ARRAYS];
    bool is_new = like->bytes != bytes || memcmp(like->data, data, bytes) != 0;
    if (is_new) {
        *like = (packed_array){data, bytes, to->size};
        to->size = aki_add_sizes(to->size, bytes + -bytes % sizeof(ak_time));
    }
    if (to->clip == NULL) {
        return data;
    }
    to->clip->object.hash = aki_hash_bytes(to->clip->object.hash, data, bytes);
    void *place = aki_at(to->clip, like->start);
    return is_new ? memcpy(place, data, bytes) : place;
}

static const char *pack_text(packer *to, const char *text) {
    return pack(to, text, strlen(text) + 1);
}

static ak_channel pack_channel(packer *to, ak_channel channel) {
    ak_keys *keys = &channel.keys;
    size_t value_bytes = (size_t)keys->count * keys->width * sizeof(float);
    if (aki_count_segments(keys, AK_CURVE_LINEAR) == keys->count - 1) {
        keys->easing_count = 0;
    }
    channel.size = sizeof channel;
    channel.kind = kind_of(&channel);
    if (to->clip != NULL) {
        to->clip->object.hash = aki_hash_word(to->clip->object.hash, channel.kind);
    }
    channel.target = pack_text(to, channel.target);
    channel.property = pack_text(to, channel.property);
    keys->times = pack(to, keys->times, keys->count * sizeof(ak_time));
    keys->values = pack(to, keys->values, value_bytes);
    keys->easings = pack(to, keys->easings, keys->easing_count * sizeof(ak_easing));
    keys->in_tangents = pack(to, keys->in_tangents, value_bytes);
    keys->out_tangents = pack(to, keys->out_tangents, value_bytes);
    return channel;
}

static bool measure_channels(ak_error *error, const ak_clip_def *def, packer *measure) {
    size_t values = 0;
    for (uint32_t i = 0; i < def->channel_count; i++) {
        ak_channel channel;
        if (!read_channel(error, def, i, &channel) || !check_channel(error, &channel)) {
            return false;
        }
        values += (size_t)channel.keys.count * channel.keys.width;
        if (values > AK_MAX_CLIP_VALUES) {
            aki_describe(error, AK_ERROR_LIMIT, "the keys hold more than the limit of %d numbers",
                         AK_MAX_CLIP_VALUES);
            return false;
        }
        pack_channel(measure, channel);
    }
    return true;
}

static int compare_channels(const void *left, const void *right) {
    const ak_channel *a = *(const ak_channel *const *)left;
    const ak_channel *b = *(const ak_channel *const *)right;
    int order = aki_compare_names(a->target, b->target);
    return order != 0 ? order : strcmp(a->property, b->property);
}

uint32_t aki_first_channel_of(const ak_clip *clip, const char *target) {
    uint32_t low = 0;
    for (uint32_t high = clip->channel_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (aki_compare_names(clip->by_name[middle]->target, target) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool fill_channels(ak_error *error, const ak_clip_def *def, packer *to) {
    ak_clip *clip = to->clip;
    for (uint32_t i = 0; i < def->channel_count; i++) {
        ak_channel channel;
        if (!read_channel(error, def, i, &channel)) {
            return false;
        }
        ak_time end = channel.keys.times[channel.keys.count - 1];
        clip->pose_length = end > clip->pose_length ? end : clip->pose_length;
        clip->channels[i] = pack_channel(to, channel);
        clip->by_name[i] = &clip->channels[i];
    }
    qsort(clip->by_name, def->channel_count, sizeof(ak_channel *), compare_channels);
    for (uint32_t i = 1; i < def->channel_count; i++) {
        if (compare_channels(&clip->by_name[i - 1], &clip->by_name[i]) == 0) {
            aki_describe(error, AK_ERROR_ARGUMENT, "%.100s of \"%.100s\" has two channels",
                         clip->by_name[i]->property, clip->by_name[i]->target);
            return false;
        }
    }
    return true;
}

static bool fill_markers_and_length(ak_error *error, const ak_clip_def *def, ak_clip *clip) {
    clip->length = def->has_length ? def->length : clip->pose_length;
    clip->markers =
        aki_markers_create(&clip->object.allocator, def->markers, def->marker_count, error);
    if (clip->markers == NULL || def->marker_count == 0) {
        return clip->markers != NULL;
    }
    const ak_marker *last = &clip->markers->items[def->marker_count - 1];
    if (last->time > clip->length && def->has_length) {
        double at = ak_to_seconds(last->time);
        double end = ak_to_seconds(clip->length);
        int digits = aki_digits_apart(at, end);
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "marker \"%.100s\" at %.*g s is after the end, at %.*g s", last->name, digits,
                     at, digits, end);
        return false;
    }
    clip->length = last->time > clip->length ? last->time : clip->length;
    return true;
}

static bool fill_keyframe_names(ak_error *error, const ak_clip_def *def, ak_clip *clip) {
    if (def->keyframe_name_count == 0) {
        return true;
    }
    clip->keyframe_names = aki_markers_create(&clip->object.allocator, def->keyframe_names,
                                              def->keyframe_name_count, error);
    if (clip->keyframe_names == NULL) {
        return false;
    }
    clip->object.hash = aki_hash_word(clip->object.hash, clip->keyframe_names->object.hash);
    return true;
}

static void finalize(aki_object *object) {
    aki_release(((ak_clip *)object)->markers);
    aki_release(((ak_clip *)object)->keyframe_names);
    aki_release(((ak_clip *)object)->round_trip);
    aki_release(((ak_clip *)object)->compressed);
}

ak_clip *aki_clip_build(ak_error *error, const ak_allocator *allocator, const ak_clip_def *def,
                        const aki_compressed_keys *compressed) {
    size_t tail = sizeof(ak_clip);
    size_t channels = aki_reserve(&tail, def->channel_count * sizeof(ak_channel));
    size_t by_name = aki_reserve(&tail, def->channel_count * sizeof(ak_channel *));
    packed_array recent[REMEMBERED_ARRAYS] = {0};
    packer measure = {NULL, tail, recent};
    pack_text(&measure, def->name);
    if (!check_def(error, def) || !measure_channels(error, def, &measure)) {
        return NULL;
    }

    ak_clip *clip = aki_object_create(allocator, measure.size);
    if (clip == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    packer to = {clip, tail, memset(recent, 0, sizeof recent)};
    clip->object.finalize = finalize;
    clip->name = pack_text(&to, def->name);
    clip->looped = def->looped || def->ping_pong;
    clip->ping_pong = def->ping_pong;
    clip->nlerp = def->nlerp;
    clip->from_rest = def->from_rest;
    clip->priority = def->priority;
    clip->channel_count = def->channel_count;
    clip->channels = aki_at(clip, channels);
    clip->by_name = aki_at(clip, by_name);
    if (compressed != NULL) {
        clip->compressed = aki_retain(compressed);
        clip->pose_length = compressed->parts.times[compressed->parts.row_count - 1];
        clip->object.hash = aki_hash_word(clip->object.hash, compressed->object.hash);
    }
    if (!fill_channels(error, def, &to) || !fill_markers_and_length(error, def, clip) ||
        !fill_keyframe_names(error, def, clip)) {
        aki_release(clip);
        return NULL;
    }
    uint64_t hash = aki_hash_word(clip->object.hash, clip->markers->object.hash);
    hash = aki_hash_word(aki_hash_word(hash, clip->length), clip->priority);
    clip->object.hash = aki_hash_word(hash, clip->looped | clip->nlerp << 1 | clip->from_rest << 2 |
                                                clip->ping_pong << 3);
    return clip;
}

ak_clip *ak_clip_retain(const ak_clip *clip) {
    return aki_retain(clip);
}

void ak_clip_release(const ak_clip *clip) {
    aki_release(clip);
}

const char *ak_clip_name(const ak_clip *clip) {
    return clip != NULL ? clip->name : NULL;
}

ak_time ak_clip_length(const ak_clip *clip) {
    return clip != NULL ? clip->length : 0;
}

ak_time ak_clip_pose_length(const ak_clip *clip) {
    return clip != NULL ? clip->pose_length : 0;
}

bool ak_clip_looped(const ak_clip *clip) {
    return clip != NULL && clip->looped;
}

bool ak_clip_ping_pong(const ak_clip *clip) {
    return clip != NULL && clip->ping_pong;
}

bool ak_clip_nlerp(const ak_clip *clip) {
    return clip != NULL && clip->nlerp;
}

bool ak_clip_from_rest(const ak_clip *clip) {
    return clip != NULL && clip->from_rest;
}

ak_priority ak_clip_priority(const ak_clip *clip) {
    return clip != NULL ? clip->priority : AK_PRIORITY_IDLE;
}

uint32_t ak_clip_marker_count(const ak_clip *clip) {
    return clip != NULL ? clip->markers->count : 0;
}

const ak_marker *ak_clip_markers(const ak_clip *clip) {
    return clip != NULL ? clip->markers->items : NULL;
}

uint32_t ak_clip_keyframe_name_count(const ak_clip *clip) {
    return clip != NULL && clip->keyframe_names != NULL ? clip->keyframe_names->count : 0;
}

const ak_marker *ak_clip_keyframe_names(const ak_clip *clip) {
    return ak_clip_keyframe_name_count(clip) > 0 ? clip->keyframe_names->items : NULL;
}

uint32_t ak_clip_channel_count(const ak_clip *clip) {
    return clip != NULL ? clip->channel_count : 0;
}

const ak_channel *ak_clip_channel(const ak_clip *clip, uint32_t index) {
    return index < ak_clip_channel_count(clip) ? &clip->channels[index] : NULL;
}

size_t ak_clip_bytes(const ak_clip *clip) {
    if (clip == NULL) {
        return 0;
    }
    return clip->object.size + clip->markers->object.size +
           (clip->keyframe_names != NULL ? clip->keyframe_names->object.size : 0) +
           (clip->compressed != NULL ? clip->compressed->object.size : 0) +
           (clip->round_trip != NULL ? clip->round_trip->object.size : 0);
}

ak_clip_def aki_clip_def_like(const ak_clip *clip, const ak_allocator *allocator) {
    return (ak_clip_def){
        .size = sizeof(ak_clip_def),
        .allocator = allocator,
        .name = clip->name,
        .markers = ak_clip_markers(clip),
        .marker_count = ak_clip_marker_count(clip),
        .priority = clip->priority,
        .looped = clip->looped,
        .nlerp = clip->nlerp,
        .has_length = true,
        .from_rest = clip->from_rest,
        .length = clip->length,
        .ping_pong = clip->ping_pong,
        .keyframe_names = ak_clip_keyframe_names(clip),
        .keyframe_name_count = ak_clip_keyframe_name_count(clip),
    };
}
