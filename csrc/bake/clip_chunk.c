#include "bake/chunks.h"
#include "bake/compressed_joints.h"
#include "bake/marker_list.h"
#include "pose/clip_create.h"

enum {
    LOOPED = 1,
    NLERP = 2,
    FROM_REST = 4,
    PING_PONG = 8
}; // a clip's flags
enum {
    HAS_TANGENTS = 1,
    HAS_KIND = 2
}; // a channel's
enum {
    EASING_SIZE = 8,
    LEAST_KEY_SIZE = 8 + 4,
    LEAST_CHANNEL_SIZE = 2 * AKI_LEAST_TEXT_SIZE + 4 * 4 + LEAST_KEY_SIZE,
};

static void write_channel(aki_writer *to, const ak_channel *channel) {
    const ak_keys *keys = &channel->keys;
    size_t numbers = (size_t)keys->count * keys->width;
    aki_write_text(to, channel->target);
    aki_write_text(to, channel->property);
    bool has_kind = channel->kind != aki_implied_kind(channel);
    aki_write_u32(to, (keys->in_tangents != NULL ? HAS_TANGENTS : 0) | (has_kind ? HAS_KIND : 0));
    if (has_kind) {
        aki_write_u32(to, channel->kind);
    }
    aki_write_u32(to, keys->width);
    aki_write_u32(to, keys->count);
    aki_write_numbers(to, keys->times, keys->count, sizeof(ak_time));
    aki_write_floats(to, keys->values, numbers);
    if (keys->in_tangents != NULL) {
        aki_write_floats(to, keys->in_tangents, numbers);
        aki_write_floats(to, keys->out_tangents, numbers);
    }
    aki_write_u32(to, keys->easing_count);
    for (uint32_t i = 0; i < keys->easing_count; i++) {
        aki_write_u16(to, keys->easings[i].curve);
        aki_write_u16(to, keys->easings[i].direction);
        aki_write_floats(to, &keys->easings[i].parameter, 1);
    }
}

static void read_channel(aki_reader *from, ak_channel *channel) {
    ak_channel_init(channel, sizeof *channel);
    ak_keys *keys = &channel->keys;
    channel->target = aki_read_text(from, "a channel's target");
    channel->property = aki_read_text(from, "a channel's property");
    uint32_t flags = aki_read_flags(from, "a channel's flags", HAS_TANGENTS | HAS_KIND);
    if (flags & HAS_KIND) {
        channel->kind = aki_read_count(from, "a channel's kind", AK_KIND_INDEX, 1);
    }
    keys->width = aki_read_count(from, "the width of a value", AK_MAX_KEY_WIDTH, sizeof(float));
    keys->count = aki_read_count(from, "the number of keys", AK_MAX_CLIP_VALUES, LEAST_KEY_SIZE);
    uint64_t numbers = (uint64_t)keys->count * keys->width;
    keys->times = aki_read_numbers(from, "the times", keys->count, sizeof(ak_time));
    keys->values = aki_read_numbers(from, "the values", numbers, sizeof(float));
    if (flags & HAS_TANGENTS) {
        keys->in_tangents = aki_read_numbers(from, "the in tangents", numbers, sizeof(float));
        keys->out_tangents = aki_read_numbers(from, "the out tangents", numbers, sizeof(float));
    }
    keys->easing_count = aki_read_count(from, "the number of easings", keys->count, EASING_SIZE);
    ak_easing *easings = aki_borrow_scratch(from, keys->easing_count * sizeof *easings);
    for (uint32_t i = 0; i < keys->easing_count && !from->failed; i++) {
        easings[i].curve = aki_read_u16(from, "an easing");
        easings[i].direction = aki_read_u16(from, "an easing");
        easings[i].parameter = aki_read_f32(from, "an easing");
    }
    keys->easings = easings;
}

// The lowest that holds the clip, since more releases read it.
static uint32_t version_of(const ak_bundle *bundle, uint32_t index) {
    const ak_clip *clip = ak_bundle_clip(bundle, index);
    return clip->compressed != NULL ? 3 : ak_clip_keyframe_name_count(clip) > 0 ? 2 : 1;
}

static void write_clip(aki_writer *to, const ak_bundle *bundle, uint32_t index) {
    const ak_clip *clip = ak_bundle_clip(bundle, index);
    aki_write_text(to, ak_bundle_clip_name(bundle, index));
    aki_write_text(to, ak_clip_name(clip));
    aki_write_u32(to, (ak_clip_looped(clip) ? LOOPED : 0) | (ak_clip_nlerp(clip) ? NLERP : 0) |
                          (ak_clip_from_rest(clip) ? FROM_REST : 0) |
                          (ak_clip_ping_pong(clip) ? PING_PONG : 0));
    aki_write_u32(to, (uint32_t)ak_clip_priority(clip));
    aki_write_time(to, ak_clip_length(clip));
    aki_write_markers(to, ak_clip_markers(clip), ak_clip_marker_count(clip));
    aki_write_u32(to, ak_clip_channel_count(clip));
    for (uint32_t i = 0; i < ak_clip_channel_count(clip); i++) {
        write_channel(to, ak_clip_channel(clip, i));
    }
    if (version_of(bundle, index) > 1) {
        aki_write_markers(to, ak_clip_keyframe_names(clip), ak_clip_keyframe_name_count(clip));
    }
    if (clip->compressed != NULL) {
        aki_write_compressed_joints(to, clip->compressed);
    }
}

static void read_channels(aki_reader *from, ak_clip_def *def) {
    def->channel_count =
        aki_read_count(from, "the number of channels", AK_MAX_CHANNELS, LEAST_CHANNEL_SIZE);
    ak_channel *channels = aki_borrow_scratch(from, def->channel_count * sizeof *channels);
    for (uint32_t i = 0; i < def->channel_count && !from->failed; i++) {
        read_channel(from, &channels[i]);
    }
    def->channels = channels;
}

static void read_clip(aki_reader *from, uint32_t version, ak_bundle *bundle) {
    size_t start = from->at;
    const char *name_in_bundle = aki_read_text(from, "a clip's name");
    ak_clip_def def;
    ak_clip_def_init(&def, sizeof def);
    def.allocator = from->allocator;
    def.name = aki_read_text(from, "a clip's own name");
    uint32_t flags = aki_read_flags(from, "a clip's flags", LOOPED | NLERP | FROM_REST | PING_PONG);
    def.looped = flags & LOOPED;
    def.nlerp = flags & NLERP;
    def.from_rest = flags & FROM_REST;
    def.ping_pong = flags & PING_PONG;
    def.priority = (int32_t)aki_read_u32(from, "the priority");
    def.has_length = true;
    def.length = aki_read_time(from, "the length");
    def.markers = aki_read_markers(from, &def.marker_count);
    read_channels(from, &def);
    if (version > 1) {
        def.keyframe_names = aki_read_markers(from, &def.keyframe_name_count);
    }
    aki_compressed_keys *compressed = version > 2 ? aki_read_compressed_joints(from) : NULL;
    if (from->failed) {
        return;
    }
    ak_error cause;
    ak_clip *clip = aki_clip_create(&def, compressed, &cause);
    aki_release(compressed);
    if (clip == NULL || !aki_bundle_add_clip(&cause, bundle, name_in_bundle, clip)) {
        aki_reject_for(from, start, &cause);
    }
    ak_clip_release(clip);
}

const aki_chunk_type aki_clip_chunk = {"CLIP",     3,         ak_bundle_clip_count,
                                       write_clip, read_clip, version_of};
