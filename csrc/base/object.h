// The header of everything that is immutable and shared: skeletons, clips, bindings, texts.
// An object is one block of memory, and any thread may retain or release it.
#pragma once

#include "animkit/base.h"

#include <stdatomic.h>

typedef struct aki_object aki_object;
struct aki_object {
    atomic_size_t references;
    uint64_t hash; // of the content, never of an address: it goes into the state hash
    size_t size;
    ak_allocator allocator;
    void (*finalize)(aki_object *object); // releases the objects that this one holds; may be NULL
};

// A zeroed block of `size` bytes that starts with an aki_object holding one reference, or NULL.
void *aki_object_create(const ak_allocator *allocator, size_t size);

// Both take any struct that starts with an aki_object, or NULL.
void *aki_retain(const void *object);
void aki_release(const void *object);
