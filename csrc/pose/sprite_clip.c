#include "pose/sprite_clip.h"

#include "animkit/sprites.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"
#include "pose/keys.h"

#include <string.h>

static const ak_easing hold = {AK_CURVE_CONSTANT, AK_EASE_OUT, 0};

// Round trips -------------------------------------------------------------------------------------

const ak_keys *aki_sprite_frames(const ak_clip *clip) {
    const ak_keys *frames = NULL;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ak_channel *channel = &clip->channels[i];
        const ak_keys *keys = &channel->keys;
        const ak_keys *first = &clip->channels->keys;
        if (channel->target[0] != '\0' || keys->count != first->count ||
            memcmp(keys->times, first->times, keys->count * sizeof(ak_time)) != 0 ||
            aki_count_segments(keys, AK_CURVE_CONSTANT) != keys->count - 1) {
            return NULL;
        }
        frames = strcmp(channel->property, "frame") == 0 ? keys : frames;
    }
    bool fits = clip->pose_length <= clip->length && clip->length <= AK_MAX_DURATION / 2 &&
                clip->markers->count <= AK_MAX_MARKERS / 2;
    return fits ? frames : NULL;
}

// When a frame between the first and the last begins to show on the way back.
static ak_time second_showing(const ak_clip *clip, const ak_keys *frames, uint32_t frame) {
    return clip->length + frames->times[frames->count - 1] - frames->times[frame + 1];
}

aki_markers *aki_round_trip_markers(const ak_clip *clip, const aki_markers *markers,
                                    ak_error *error) {
    const ak_allocator *allocator = &clip->object.allocator;
    const ak_keys *frames = aki_sprite_frames(clip);
    size_t size = (2 * (size_t)markers->count + 1) * sizeof(ak_marker);
    ak_marker *both_ways = aki_allocate(allocator, size);
    if (both_ways == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < markers->count; i++) {
        ak_marker marker = both_ways[count++] = markers->items[i];
        uint32_t frame = aki_find_segment(frames, marker.time).from;
        if (frame > 0 && frame < frames->count - 1) {
            marker.time += second_showing(clip, frames, frame) - frames->times[frame];
            both_ways[count++] = marker;
        }
    }
    aki_markers *made = aki_markers_create(allocator, both_ways, count, error);
    aki_free(allocator, both_ways, size);
    return made;
}

// `values` has room for `count` values of every channel.
static void unroll_channels(const ak_clip *clip, uint32_t count, ak_channel *channels,
                            ak_time *times, float *values) {
    const ak_keys *frames = aki_sprite_frames(clip);
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ak_keys *keys = &clip->channels[i].keys;
        channels[i] = clip->channels[i];
        channels[i].keys = (ak_keys){count, keys->width, times, values, 1, &hold, NULL, NULL};
        for (uint32_t key = 0; key < count; key++, values += keys->width) {
            uint32_t frame = key < frames->count ? key : count - key;
            times[key] = key == frame ? frames->times[key] : second_showing(clip, frames, frame);
            memcpy(values, &keys->values[(size_t)frame * keys->width], keys->width * sizeof(float));
        }
    }
}

ak_clip *aki_round_trip_create(const ak_clip *clip, ak_error *error) {
    const ak_allocator *allocator = &clip->object.allocator;
    const ak_keys *frames = aki_sprite_frames(clip);
    uint32_t count = frames->count > 2 ? 2 * frames->count - 2 : frames->count;
    size_t size = clip->channel_count * sizeof(ak_channel);
    size_t times = aki_reserve(&size, count * sizeof(ak_time));
    size_t values = size;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        size += (size_t)count * clip->channels[i].keys.width * sizeof(float);
    }
    aki_markers *markers = aki_round_trip_markers(clip, clip->markers, error);
    ak_channel *channels = markers != NULL ? aki_allocate(allocator, size) : NULL;
    if (channels == NULL) {
        aki_release(markers);
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    unroll_channels(clip, count, channels, aki_at(channels, times), aki_at(channels, values));
    ak_clip_def def = {
        .name = clip->name,
        .channels = channels,
        .channel_count = clip->channel_count,
        .markers = markers->items,
        .marker_count = markers->count,
        .has_length = true,
        .length = frames->count > 2 ? second_showing(clip, frames, 0) : clip->length,
    };
    ak_clip *trip = aki_clip_build(error, allocator, &def);
    aki_free(allocator, channels, size);
    aki_release(markers);
    return trip;
}

// Sprite clips ------------------------------------------------------------------------------------

static const ak_sprite_clip_def default_def = {.name = "", .fps = 10, .looped = true};

void ak_sprite_clip_def_init(ak_sprite_clip_def *def, size_t size) {
    aki_sized_write(def, size, &default_def, sizeof default_def);
}

static bool check_def(ak_error *error, const ak_sprite_clip_def *def) {
    bool valid =
        aki_check_range(error, "the number of frames", def->frame_count, 1, AK_MAX_SPRITE_FRAMES) &&
        aki_check_pointer(error, "frames", def->frames) &&
        aki_check_range(error, "fps", def->fps, 1.0 / 86400, 1000000) &&
        aki_check_range(error, "the number of events", def->event_count, 0, AK_MAX_MARKERS) &&
        (def->event_count == 0 || aki_check_pointer(error, "events", def->events));
    for (uint32_t i = 0; valid && i < def->frame_count; i++) {
        valid = aki_check_range(error, "a frame", def->frames[i], 0, AK_MAX_SPRITE_FRAMES - 1) &&
                (def->durations == NULL ||
                 aki_check_duration(error, "a frame's duration", def->durations[i]));
    }
    for (uint32_t i = 0; valid && i < def->event_count; i++) {
        valid = aki_check_range(error, "an event's frame", def->events[i].frame, 0,
                                def->frame_count - 1);
    }
    return valid;
}

// `times` has room for one more than the frames, and `values` for twice as many.
static ak_clip *build(const ak_sprite_clip_def *def, ak_time *times, float *values,
                      ak_marker *markers, ak_error *error) {
    uint32_t count = def->frame_count;
    // Rounded down, so that any steps that add up to a frame's start do reach it.
    ak_time period = (ak_time)((double)AK_SECOND / def->fps);
    times[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        ak_time end = times[i] + (def->durations != NULL ? def->durations[i] : period);
        times[i + 1] = end > 2 * AK_MAX_DURATION ? 2 * AK_MAX_DURATION : end; // refused below
        values[i] = (float)def->frames[i];
        values[count + i] = (float)i;
    }
    for (uint32_t i = 0; i < def->event_count; i++) {
        const ak_frame_event *event = &def->events[i];
        markers[i] = (ak_marker){times[event->frame], event->name, event->value};
    }
    ak_channel channels[2];
    for (int i = 0; i < 2; i++) {
        channels[i] = (ak_channel){
            .size = sizeof(ak_channel),
            .target = "",
            .property = i == 0 ? "frame" : "clip_frame",
            .keys = {count, 1, times, values + (size_t)i * count, 1, &hold, NULL, NULL},
        };
    }
    ak_clip_def clip;
    ak_clip_def_init(&clip, sizeof clip);
    clip.allocator = def->allocator;
    clip.name = def->name;
    clip.channels = channels;
    clip.channel_count = 2;
    clip.markers = markers;
    clip.marker_count = def->event_count;
    clip.looped = def->looped;
    clip.ping_pong = def->ping_pong;
    clip.has_length = true;
    clip.length = times[count];
    return ak_clip_create(&clip, error);
}

ak_clip *ak_sprite_clip_create(const ak_sprite_clip_def *def, ak_error *error) {
    ak_sprite_clip_def given = default_def;
    ak_allocator allocator;
    if (!aki_sized_read(error, "ak_sprite_clip_def", &given, sizeof given, def) ||
        !aki_choose_allocator(error, given.allocator, &allocator) ||
        !aki_check_text(error, "a clip's name", given.name)) {
        return NULL;
    }
    ak_error cause;
    if (!check_def(&cause, &given)) {
        aki_describe(error, cause.status, "clip \"%.100s\": %.300s", given.name, cause.message);
        return NULL;
    }
    size_t size = (given.frame_count + 1) * sizeof(ak_time);
    size_t values = aki_reserve(&size, 2 * sizeof(float) * given.frame_count);
    size_t markers = aki_reserve(&size, given.event_count * sizeof(ak_marker));
    ak_time *times = aki_allocate(&allocator, size);
    if (times == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    ak_clip *clip = build(&given, times, aki_at(times, values), aki_at(times, markers), error);
    aki_free(&allocator, times, size);
    return clip;
}
