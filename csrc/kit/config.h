// A registered definition: an immutable copy, which rigs keep for as long as their track lives.
#pragma once

#include "animkit/kit.h"
#include "base/markers.h"
#include "base/windows.h"

typedef struct aki_config {
    aki_object object;
    ak_anim_def def; // its pointers lead into this object and those below
    aki_markers *added_markers;
    aki_markers *published_markers; // the listed names, then those of the added markers
    aki_windows *windows;           // or NULL
} aki_config;

typedef enum aki_option_type {
    AKI_OPTION_NAME, // NULL for none
    AKI_OPTION_NAMES,
    AKI_OPTION_NUMBER,
    AKI_OPTION_ENUM,
    AKI_OPTION_DURATION,
    AKI_OPTION_FLAG,
    AKI_OPTION_MARKERS, // aki_markers checks and copies them
    AKI_OPTION_TIMES,   // NULL, or one for each item of an earlier list; aki_windows checks them
} aki_option_type;

// A field of ak_anim_def.
typedef struct aki_option {
    const char *name; // also its key in a baked file
    size_t offset;
    aki_option_type type;
    double least; // of a number, an enum or the length of a list
    double most;
    const char *count_name; // the uint32_t field with a list's length
    size_t count_offset;
    size_t given_offset;                        // of the bool that says whether it holds, or 0
    uint64_t (*hash)(const aki_config *config); // NULL to hash the field
} aki_option;

// NULL past the last.
const aki_option *aki_option_at(uint32_t index);

// Returns NULL once it has written `error`.
aki_config *aki_config_create(const ak_allocator *allocator, const ak_anim_def *def,
                              ak_error *error);

bool aki_same_group(const aki_config *a, const aki_config *b);
