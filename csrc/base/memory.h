#pragma once

#include "animkit/base.h"

#define AKI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A copy of the caller's allocator, or the C library's for NULL.
bool aki_choose_allocator(ak_error *error, const ak_allocator *given, ak_allocator *chosen);

// Hints. Fetching a little early hides the wait for memory behind other work.
static inline void aki_prefetch(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) {
        __builtin_prefetch((const char *)memory + at, 0);
    }
}

static inline void aki_prefetch_output(void *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) {
        __builtin_prefetch((char *)memory + at, 1);
    }
}

// Uninitialised memory, or NULL. Blocks of 256 bytes or more start on a cache line.
void *aki_allocate(const ak_allocator *allocator, size_t size);
void aki_free(const ak_allocator *allocator, void *memory, size_t size);
