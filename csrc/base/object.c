#include "base/object.h"

#include "base/memory.h"

#include <string.h>

void *aki_object_create(const ak_allocator *allocator, size_t size) {
    aki_object *object = aki_allocate(allocator, size);
    if (object == NULL) {
        return NULL;
    }
    memset(object, 0, size);
    atomic_init(&object->references, 1);
    object->size = size;
    object->allocator = *allocator;
    return object;
}

void *aki_retain(const void *object) {
    aki_object *header = (aki_object *)object;
    if (header != NULL) {
        atomic_fetch_add_explicit(&header->references, 1, memory_order_relaxed);
    }
    return header;
}

void aki_release(const void *object) {
    aki_object *header = (aki_object *)object;
    if (header == NULL ||
        atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel) != 1) {
        return;
    }
    if (header->finalize != NULL) {
        header->finalize(header);
    }
    ak_allocator allocator = header->allocator;
    aki_free(&allocator, header, header->size);
}
