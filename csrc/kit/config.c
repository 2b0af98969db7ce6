#include "kit/config.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/text.h"
#include "play/checks.h"

void ak_anim_def_init(ak_anim_def *def, size_t size) {
    ak_anim_def defaults = {
        .speed = 1,
        .fade_in = AK_DEFAULT_FADE,
        .fade_out = AK_DEFAULT_FADE_OUT,
    };
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

static bool check_def(ak_error *error, const ak_anim_def *def) {
    return aki_check_name(error, "id", def->id) &&
           (def->group == NULL || aki_check_name(error, "group", def->group)) &&
           (def->layer == NULL || aki_check_name(error, "layer", def->layer)) &&
           (def->root_motion == NULL || aki_check_name(error, "root_motion", def->root_motion)) &&
           aki_check_speed(error, def->speed) &&
           aki_check_duration(error, "fade_in", def->fade_in) &&
           aki_check_duration(error, "fade_out", def->fade_out) &&
           (def->loop == AK_LOOP_FROM_CLIP || aki_check_loop(error, def->loop)) &&
           (!def->has_priority || aki_check_priority(error, def->priority)) &&
           aki_check_range(error, "marker_count", def->marker_count, 0, AK_MAX_MARKERS) &&
           (def->marker_count == 0 || aki_check_pointer(error, "markers", def->markers));
}

static aki_markers *list_published(const ak_allocator *allocator, const ak_anim_def *def,
                                   ak_error *error) {
    uint32_t count = def->marker_count + def->added_marker_count;
    size_t size = (count + 1) * sizeof(ak_marker);
    ak_marker *names = aki_allocate(allocator, size);
    if (names == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool listed = i < def->marker_count;
        names[i] = (ak_marker){.name = listed ? def->markers[i]
                                              : def->added_markers[i - def->marker_count].name};
    }
    aki_markers *published = aki_markers_create(allocator, names, count, error);
    aki_free(allocator, names, size);
    return published;
}

static void finalize(aki_object *object) {
    aki_config *config = (aki_config *)object;
    aki_release(config->added_markers);
    aki_release(config->published_markers);
}

static uint64_t hash_config(const aki_config *config) {
    const ak_anim_def *def = &config->def;
    uint64_t speed_bits;
    memcpy(&speed_bits, &def->speed, sizeof speed_bits);
    uint64_t words[] = {
        aki_hash_text(aki_hash_text(0, def->name), def->id),
        def->group != NULL ? aki_hash_text(0, def->group) : 0,
        def->layer != NULL ? aki_hash_text(0, def->layer) : 0,
        def->root_motion != NULL ? aki_hash_text(0, def->root_motion) : 0,
        config->added_markers->object.hash,
        config->published_markers->object.hash,
        speed_bits,
        (uint64_t)def->fade_in,
        (uint64_t)def->fade_out,
        def->loop,
        def->has_priority ? (uint64_t)def->priority : UINT32_MAX,
        def->hold,
        def->resume,
    };
    uint64_t hash = 0;
    for (size_t i = 0; i < AKI_COUNT_OF(words); i++) {
        hash = aki_hash_word(hash, words[i]);
    }
    return hash;
}

static size_t size_of(const char *optional) {
    return optional != NULL ? strlen(optional) + 1 : 0;
}

static const char *pack_optional(char **cursor, const char *optional) {
    return optional != NULL ? aki_pack_text(cursor, optional) : NULL;
}

static aki_config *copy_def(const ak_allocator *allocator, const ak_anim_def *def,
                            ak_error *error) {
    size_t text_size = size_of(def->name) + size_of(def->id) + size_of(def->group) +
                       size_of(def->layer) + size_of(def->root_motion);
    aki_config *config = aki_object_create(
        allocator, sizeof *config + def->marker_count * sizeof(char *) + text_size);
    if (config == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    config->object.finalize = finalize;
    config->added_markers =
        aki_markers_create(allocator, def->added_markers, def->added_marker_count, error);
    if (config->added_markers != NULL) {
        config->published_markers = list_published(allocator, def, error);
    }
    if (config->published_markers == NULL) {
        aki_release(config);
        return NULL;
    }

    const char **markers = (const char **)(config + 1);
    for (uint32_t i = 0; i < def->marker_count; i++) {
        markers[i] = config->published_markers->items[i].name;
    }
    char *texts = (char *)(markers + def->marker_count);
    config->def = *def;
    config->def.name = aki_pack_text(&texts, def->name);
    config->def.id = aki_pack_text(&texts, def->id);
    config->def.group = pack_optional(&texts, def->group);
    config->def.layer = pack_optional(&texts, def->layer);
    config->def.root_motion = pack_optional(&texts, def->root_motion);
    config->def.markers = markers;
    config->def.added_markers = config->added_markers->items;
    config->object.hash = hash_config(config);
    return config;
}

aki_config *aki_config_create(const ak_allocator *allocator, const ak_anim_def *def,
                              ak_error *error) {
    ak_anim_def full;
    ak_anim_def_init(&full, sizeof full);
    if (!aki_sized_read(error, "ak_anim_def", &full, sizeof full, def) ||
        !aki_check_name(error, "an animation's name", full.name)) {
        return NULL;
    }
    ak_error cause;
    aki_config *config = check_def(&cause, &full) ? copy_def(allocator, &full, &cause) : NULL;
    if (config == NULL) {
        aki_describe(error, cause.status, "animation \"%.100s\": %.300s", full.name, cause.message);
    }
    return config;
}

bool aki_same_group(const aki_config *a, const aki_config *b) {
    return a->def.group != NULL && b->def.group != NULL && strcmp(a->def.group, b->def.group) == 0;
}
