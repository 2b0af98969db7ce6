#include "kit/config.h"

#include "animkit/graph.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/text.h"

#include <stddef.h>

void ak_anim_def_init(ak_anim_def *def, size_t size) {
    ak_anim_def defaults = {
        .speed = 1,
        .fade_in = AK_DEFAULT_FADE,
        .fade_out = AK_DEFAULT_FADE_OUT,
        .root_motion_axes = AK_AXIS_X | AK_AXIS_Z,
        .root_motion_turns = true,
    };
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

// The options -------------------------------------------------------------------------------------

#define FIELD(field) #field, offsetof(ak_anim_def, field)
#define COUNTED_BY(field) .count_name = #field, .count_offset = offsetof(ak_anim_def, field)

static uint64_t hash_added_markers(const aki_config *config) {
    return config->added_markers->object.hash;
}

static uint64_t hash_published_markers(const aki_config *config) {
    return config->published_markers->object.hash;
}

static uint64_t hash_windows(const aki_config *config) {
    return config->windows != NULL ? config->windows->object.hash : 0;
}

static uint64_t hash_priority(const aki_config *config) {
    return config->def.has_priority ? (uint64_t)config->def.priority : UINT32_MAX;
}

// A row gets its field checked, copied, hashed and baked. A new row goes last.
static const aki_option options[] = {
    {FIELD(group), .type = AKI_OPTION_NAME},
    {FIELD(layer), .type = AKI_OPTION_NAME},
    {FIELD(root_motion), .type = AKI_OPTION_NAME},
    {FIELD(added_markers), .type = AKI_OPTION_MARKERS, .most = AK_MAX_MARKERS,
     COUNTED_BY(added_marker_count), .hash = hash_added_markers},
    {FIELD(markers), .type = AKI_OPTION_NAMES, .most = AK_MAX_MARKERS, COUNTED_BY(marker_count),
     .hash = hash_published_markers},
    {FIELD(speed), .type = AKI_OPTION_NUMBER, .least = -AK_MAX_SPEED, .most = AK_MAX_SPEED},
    {FIELD(fade_in), .type = AKI_OPTION_DURATION},
    {FIELD(fade_out), .type = AKI_OPTION_DURATION},
    {FIELD(loop), .type = AKI_OPTION_ENUM, .least = AK_LOOP_FROM_CLIP, .most = AK_LOOP_PING_PONG},
    {FIELD(priority), .type = AKI_OPTION_ENUM, .least = AK_PRIORITY_CORE,
     .most = AK_PRIORITY_ACTION4, .given_offset = offsetof(ak_anim_def, has_priority),
     .hash = hash_priority},
    {FIELD(hold), .type = AKI_OPTION_FLAG},
    {FIELD(resume), .type = AKI_OPTION_FLAG},
    {FIELD(root_motion_axes), .type = AKI_OPTION_ENUM, .least = AK_AXIS_X,
     .most = AK_AXIS_X | AK_AXIS_Y | AK_AXIS_Z},
    {FIELD(root_motion_turns), .type = AKI_OPTION_FLAG},
    {FIELD(added_marker_ends), .type = AKI_OPTION_TIMES, COUNTED_BY(added_marker_count),
     .hash = hash_windows},
    {FIELD(blend), .type = AKI_OPTION_ENUM, .least = AK_CROSSFADE, .most = AK_INERTIAL},
    {FIELD(sync), .type = AKI_OPTION_NAMES, .most = AK_MAX_SYNC_NAMES, COUNTED_BY(sync_count)},
    {FIELD(transform_space), .type = AKI_OPTION_ENUM, .least = AK_TRANSFORM_IN_WORLD,
     .most = AK_TRANSFORM_IN_PARENT},
};

const aki_option *aki_option_at(uint32_t index) {
    return index < AKI_COUNT_OF(options) ? &options[index] : NULL;
}

// Later rows are hashed only when they are not at their defaults, so that a new option leaves the
// hash of every bank that does not use it as it was.
enum {
    ALWAYS_HASHED = 12
};

static const void *value_of(const ak_anim_def *def, const aki_option *row) {
    return (const char *)def + row->offset;
}

typedef struct name_list {
    const char *const *items;
    uint32_t count;
} name_list;

// The texts that an option points to, if any.
static name_list names_of(const ak_anim_def *def, const aki_option *row) {
    if (row->type == AKI_OPTION_NAME) {
        const char *const *name = (const char *const *)value_of(def, row);
        return (name_list){name, *name != NULL};
    }
    name_list list = {0};
    if (row->type == AKI_OPTION_NAMES) {
        list.items = *(const char *const *const *)value_of(def, row);
        memcpy(&list.count, (const char *)def + row->count_offset, sizeof list.count);
    }
    return list;
}

static bool check_names(ak_error *error, const aki_option *row, name_list names) {
    bool valid = names.count == 0 || aki_check_pointer(error, row->name, (const void *)names.items);
    for (uint32_t i = 0; valid && i < names.count; i++) {
        valid = aki_check_name(error, row->name, names.items[i]);
    }
    return valid;
}

static bool check_option(ak_error *error, const ak_anim_def *def, const aki_option *row) {
    const void *value = value_of(def, row);
    name_list names = names_of(def, row);
    switch (row->type) {
    case AKI_OPTION_NAME:
        return check_names(error, row, names);
    case AKI_OPTION_NAMES:
        return aki_check_range(error, row->count_name, names.count, row->least, row->most) &&
               check_names(error, row, names);
    case AKI_OPTION_NUMBER:
        return aki_check_range(error, row->name, *(const double *)value, row->least, row->most);
    case AKI_OPTION_ENUM:
        return aki_check_range(error, row->name, *(const int *)value, row->least, row->most);
    case AKI_OPTION_DURATION:
        return aki_check_duration(error, row->name, *(const ak_time *)value);
    case AKI_OPTION_FLAG:
    case AKI_OPTION_MARKERS:
    case AKI_OPTION_TIMES:
        break;
    }
    return true;
}

static bool check_def(ak_error *error, const ak_anim_def *def) {
    bool valid = aki_check_name(error, "id", def->id);
    for (size_t i = 0; valid && i < AKI_COUNT_OF(options); i++) {
        valid = check_option(error, def, &options[i]);
    }
    return valid;
}

static uint64_t hash_field(const ak_anim_def *def, const aki_option *row) {
    const void *value = value_of(def, row);
    name_list names = names_of(def, row);
    uint64_t word = 0;
    switch (row->type) {
    case AKI_OPTION_NAME:
    case AKI_OPTION_NAMES:
        for (uint32_t i = 0; i < names.count; i++) {
            word = aki_hash_text(word, names.items[i]);
        }
        break;
    case AKI_OPTION_NUMBER:
    case AKI_OPTION_DURATION:
        memcpy(&word, value, sizeof word);
        break;
    case AKI_OPTION_ENUM:
        return (uint64_t)*(const int *)value;
    case AKI_OPTION_FLAG:
        return *(const bool *)value;
    case AKI_OPTION_MARKERS:
    case AKI_OPTION_TIMES:
        break;
    }
    return word;
}

static uint64_t hash_config(const aki_config *config) {
    const ak_anim_def *def = &config->def;
    ak_anim_def defaults;
    ak_anim_def_init(&defaults, sizeof defaults);
    uint64_t hash = aki_hash_word(0, aki_hash_text(aki_hash_text(0, def->name), def->id));
    for (size_t i = 0; i < AKI_COUNT_OF(options); i++) {
        const aki_option *row = &options[i];
        uint64_t word = row->hash != NULL ? row->hash(config) : hash_field(def, row);
        if (i < ALWAYS_HASHED) {
            hash = aki_hash_word(hash, word);
        } else if (word != hash_field(&defaults, row)) {
            hash = aki_hash_word(aki_hash_word(hash, i), word);
        }
    }
    return hash;
}

// Copying -----------------------------------------------------------------------------------------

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
    aki_release(config->windows);
}

// What follows a config in its block: its markers' ends, its lists' pointers, then its texts.
typedef struct text_room {
    size_t pointers;
    size_t bytes;
} text_room;

static text_room measure_texts(const ak_anim_def *def) {
    text_room room = {.bytes = strlen(def->name) + strlen(def->id) + 2};
    for (size_t i = 0; i < AKI_COUNT_OF(options); i++) {
        name_list names = names_of(def, &options[i]);
        room.pointers += options[i].type == AKI_OPTION_NAMES ? names.count : 0;
        for (uint32_t j = 0; j < names.count; j++) {
            room.bytes = aki_add_sizes(room.bytes, strlen(names.items[j]) + 1);
        }
    }
    return room;
}

// Copies the caller's texts into the room, and points the definition at the copies.
static void pack_texts(ak_anim_def *def, const char **pointers, char *bytes) {
    def->name = aki_pack_text(&bytes, def->name);
    def->id = aki_pack_text(&bytes, def->id);
    for (size_t i = 0; i < AKI_COUNT_OF(options); i++) {
        name_list names = names_of(def, &options[i]);
        void *field = (char *)def + options[i].offset;
        const char **copies = (const char **)field;
        if (options[i].type == AKI_OPTION_NAMES) {
            copies = *(const char ***)field = pointers;
            pointers += names.count;
        }
        for (uint32_t j = 0; j < names.count; j++) {
            copies[j] = aki_pack_text(&bytes, names.items[j]);
        }
    }
}

// Puts the ends in the order of the sorted markers, which keeps that of markers at one time.
static void sort_ends(const ak_anim_def *def, const aki_markers *sorted, ak_time *ends) {
    for (uint32_t i = 0; i < sorted->count; i++) {
        ends[i] = AK_UNSET;
    }
    for (uint32_t i = 0; i < sorted->count; i++) {
        if (def->added_marker_ends[i] != AK_UNSET) {
            uint32_t place = aki_markers_from(sorted, def->added_markers[i].time);
            for (uint32_t j = 0; j < i; j++) {
                place += def->added_markers[j].time == def->added_markers[i].time;
            }
            ends[place] = def->added_marker_ends[i];
        }
    }
}

static aki_config *copy_def(const ak_allocator *allocator, const ak_anim_def *def,
                            ak_error *error) {
    text_room room = measure_texts(def);
    bool has_ends = def->added_marker_ends != NULL && def->added_marker_count <= AK_MAX_MARKERS;
    size_t end_count = has_ends ? def->added_marker_count : 0;
    size_t size = sizeof(aki_config) + end_count * sizeof(ak_time) + room.pointers * sizeof(char *);
    aki_config *config = aki_object_create(allocator, aki_add_sizes(size, room.bytes));
    if (config == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    config->object.finalize = finalize;
    config->added_markers =
        aki_markers_create(allocator, def->added_markers, def->added_marker_count, error);
    bool loops = def->loop == AK_LOOP_REPEAT || def->loop == AK_LOOP_PING_PONG;
    if (config->added_markers != NULL &&
        aki_windows_create(allocator, def->added_markers, def->added_marker_ends,
                           def->added_marker_count, loops, &config->windows, error)) {
        config->published_markers = list_published(allocator, def, error);
    }
    if (config->added_markers == NULL || config->published_markers == NULL) {
        aki_release(config);
        return NULL;
    }

    config->def = *def;
    config->def.added_markers = config->added_markers->items;
    ak_time *ends = (ak_time *)(config + 1);
    config->def.added_marker_ends = NULL;
    if (has_ends && config->windows != NULL) {
        sort_ends(def, config->added_markers, ends);
        config->def.added_marker_ends = ends;
    }
    const char **pointers = (const char **)(ends + end_count);
    pack_texts(&config->def, pointers, (char *)(pointers + room.pointers));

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
    if (!full.has_priority) {
        full.priority = AK_PRIORITY_IDLE; // unused, so it must not fail its check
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
