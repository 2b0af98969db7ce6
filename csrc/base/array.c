#include "base/array.h"

#include "base/memory.h"

#include <string.h>

void aki_array_free(aki_array *array) {
    aki_free(array->allocator, array->items, (size_t)array->capacity * array->stride);
    array->items = NULL;
    array->count = array->capacity = 0;
}

bool aki_array_reserve(aki_array *array, size_t extra) {
    if (extra <= array->capacity - array->count) {
        return true;
    }
    if (extra > (size_t)INT32_MAX - array->count) {
        return false;
    }
    size_t needed = array->count + extra;
    size_t capacity = (size_t)array->capacity + array->capacity / 2 + 8;
    capacity = capacity < needed ? needed : capacity;
    if (capacity > SIZE_MAX / array->stride) { // only where size_t has 32 bits
        return false;
    }
    void *items = aki_allocate(array->allocator, capacity * array->stride);
    if (items == NULL) {
        return false;
    }
    if (array->count > 0) {
        memcpy(items, array->items, (size_t)array->count * array->stride);
    }
    aki_free(array->allocator, array->items, (size_t)array->capacity * array->stride);
    array->items = items;
    array->capacity = (uint32_t)capacity;
    return true;
}

void *aki_array_push(aki_array *array) {
    return memset((char *)array->items + (size_t)array->count++ * array->stride, 0, array->stride);
}
