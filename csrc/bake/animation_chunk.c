// An entry of the bank. Its options are written and read by their table, each under its name.
#include "bake/chunks.h"
#include "bake/marker_list.h"
#include "kit/config.h"

#include <string.h>

// The field of a definition at an offset from the table.
#define FIELD(type, def, offset) (*(type *)((char *)(def) + (offset)))

static bool is_given(ak_anim_def *def, ak_anim_def *defaults, const aki_option *row) {
    if (row->given_offset != 0) {
        return FIELD(bool, def, row->given_offset);
    }
    size_t at = row->offset;
    switch (row->type) {
    case AKI_OPTION_NAME:
        return FIELD(const char *, def, at) != NULL;
    case AKI_OPTION_NAMES:
    case AKI_OPTION_MARKERS:
        return FIELD(uint32_t, def, row->count_offset) > 0;
    case AKI_OPTION_NUMBER:
        return FIELD(double, def, at) != FIELD(double, defaults, at);
    case AKI_OPTION_ENUM:
        return FIELD(int, def, at) != FIELD(int, defaults, at);
    case AKI_OPTION_DURATION:
        return FIELD(ak_time, def, at) != FIELD(ak_time, defaults, at);
    case AKI_OPTION_FLAG:
        return FIELD(bool, def, at) != FIELD(bool, defaults, at);
    case AKI_OPTION_TIMES:
        return FIELD(const ak_time *, def, at) != NULL;
    }
    return false;
}

static void write_option(aki_writer *to, ak_anim_def *def, const aki_option *row) {
    size_t at = row->offset;
    uint32_t count = row->count_offset != 0 ? FIELD(uint32_t, def, row->count_offset) : 0;
    aki_write_text(to, row->name);
    switch (row->type) {
    case AKI_OPTION_NAME:
        aki_write_text(to, FIELD(const char *, def, at));
        break;
    case AKI_OPTION_NAMES:
        aki_write_texts(to, FIELD(const char *const *, def, at), count);
        break;
    case AKI_OPTION_NUMBER:
        aki_write_f64(to, FIELD(double, def, at));
        break;
    case AKI_OPTION_ENUM:
        aki_write_u32(to, (uint32_t)FIELD(int, def, at));
        break;
    case AKI_OPTION_DURATION:
        aki_write_time(to, FIELD(ak_time, def, at));
        break;
    case AKI_OPTION_FLAG:
        aki_write_u32(to, FIELD(bool, def, at));
        break;
    case AKI_OPTION_MARKERS:
        aki_write_markers(to, FIELD(const ak_marker *, def, at), count);
        break;
    case AKI_OPTION_TIMES:
        aki_write_numbers(to, FIELD(const ak_time *, def, at), count, sizeof(ak_time));
        break;
    }
}

static void write_animation(aki_writer *to, const ak_bundle *bundle, uint32_t index) {
    ak_anim_def def = *ak_bundle_animation(bundle, index);
    ak_anim_def defaults;
    ak_anim_def_init(&defaults, sizeof defaults);
    aki_write_text(to, def.name);
    aki_write_text(to, def.id);
    for (uint32_t i = 0; aki_option_at(i) != NULL; i++) {
        if (is_given(&def, &defaults, aki_option_at(i))) {
            write_option(to, &def, aki_option_at(i));
        }
    }
}

static void read_option(aki_reader *from, ak_anim_def *def, const aki_option *row) {
    size_t at = row->offset;
    switch (row->type) {
    case AKI_OPTION_NAME:
        FIELD(const char *, def, at) = aki_read_text(from, row->name);
        break;
    case AKI_OPTION_NAMES:
        FIELD(const char *const *, def, at) = aki_read_texts(
            from, row->name, (uint32_t)row->most, &FIELD(uint32_t, def, row->count_offset));
        break;
    case AKI_OPTION_NUMBER:
        FIELD(double, def, at) = aki_read_f64(from, row->name);
        break;
    case AKI_OPTION_ENUM:
        FIELD(int, def, at) = (int)aki_read_u32(from, row->name);
        break;
    case AKI_OPTION_DURATION:
        FIELD(ak_time, def, at) = aki_read_time(from, row->name);
        break;
    case AKI_OPTION_FLAG:
        FIELD(bool, def, at) = aki_read_flags(from, row->name, 1);
        break;
    case AKI_OPTION_MARKERS:
        FIELD(const ak_marker *, def, at) =
            aki_read_markers(from, &FIELD(uint32_t, def, row->count_offset));
        break;
    case AKI_OPTION_TIMES:
        FIELD(const ak_time *, def, at) = aki_read_numbers(
            from, row->name, FIELD(uint32_t, def, row->count_offset), sizeof(ak_time));
        break;
    }
    if (row->given_offset != 0) {
        FIELD(bool, def, row->given_offset) = true;
    }
}

// They must come in the table's order, so that no list changes its length once it has its times.
static void read_options(aki_reader *from, ak_anim_def *def) {
    for (uint32_t least = 0; from->at < from->end && !from->failed;) {
        size_t start = from->at;
        const char *name = aki_read_text(from, "an option's name");
        uint32_t i = 0;
        while (aki_option_at(i) != NULL && strcmp(aki_option_at(i)->name, name) != 0) {
            i++;
        }
        if (aki_option_at(i) == NULL) {
            aki_reject(from, start, AK_ERROR_FORMAT,
                       "the option \"%.100s\" is unknown; the file needs a newer animkit", name);
        } else if (i < least) {
            aki_reject(from, start, AK_ERROR_FORMAT, "the option \"%s\" is out of order", name);
        } else {
            read_option(from, def, aki_option_at(i));
            least = i + 1;
        }
    }
}

static void read_animation(aki_reader *from, uint32_t version, ak_bundle *bundle) {
    (void)version;
    size_t start = from->at;
    ak_anim_def def;
    ak_anim_def_init(&def, sizeof def);
    def.name = aki_read_text(from, "an animation's name");
    def.id = aki_read_text(from, "an animation's id");
    read_options(from, &def);
    ak_error cause;
    if (!from->failed && !aki_bundle_add_animation(&cause, bundle, &def)) {
        aki_reject_for(from, start, &cause);
    }
}

const aki_chunk_type aki_animation_chunk = {
    "ANIM", 1, ak_bundle_animation_count, write_animation, read_animation, NULL};
