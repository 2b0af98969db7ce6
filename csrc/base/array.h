// A growable array. Growing is a separate step that can fail, so a call reserves all that it needs
// before it changes anything. Arrays never shrink.
#pragma once

#include "animkit/base.h"

typedef struct aki_array {
    void *items;
    const ak_allocator *allocator;
    uint32_t count;
    uint32_t capacity;
    uint32_t stride;
} aki_array;

#define AKI_ARRAY(type, from) ((aki_array){.allocator = (from), .stride = sizeof(type)})

void aki_array_free(aki_array *array);

// Makes room for `extra` more items. Pointers into the array go stale.
bool aki_array_reserve(aki_array *array, size_t extra);

// Appends a zeroed item into reserved room.
void *aki_array_push(aki_array *array);
