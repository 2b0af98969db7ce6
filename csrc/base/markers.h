// An immutable list of markers in time order; those at one time keep the order they were given in.
#pragma once

#include "base/object.h"

typedef struct aki_markers {
    aki_object object;
    uint32_t count;
    ak_marker items[]; // `value` is never NULL
} aki_markers;

// Checks, copies and sorts. Returns NULL once it has written `error`.
aki_markers *aki_markers_create(const ak_allocator *allocator, const ak_marker *markers,
                                uint32_t count, ak_error *error);

// The index of the first marker with that name, or the count.
uint32_t aki_markers_find(const aki_markers *markers, const char *name);

static inline bool aki_markers_have(const aki_markers *markers, const char *name) {
    return aki_markers_find(markers, name) < markers->count;
}

// The index of the first marker at or after `time`, or the count.
uint32_t aki_markers_from(const aki_markers *markers, ak_time time);
