#pragma once

#include "animkit/base.h"

#define AKI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A copy of the caller's allocator, or the C library's for NULL.
bool aki_choose_allocator(ak_error *error, const ak_allocator *given, ak_allocator *chosen);

// Hints. Fetching a little early hides the wait for memory behind other work. Without the empty
// statement, gcc finds that a function of nothing but hints has no effect, and drops calls to it.
static inline void aki_prefetch(const void *memory, size_t size) {
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += 64) {
        __builtin_prefetch((const char *)memory + at, 0);
    }
    __asm__ volatile("");
}

static inline void aki_prefetch_output(void *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) {
        __builtin_prefetch((char *)memory + at, 1);
    }
    __asm__ volatile("");
}

// An output that is too large to stay in the caches is better written past them: the processor
// then does not read it first, and keeps what it is working from.
static inline bool aki_should_stream(const void *memory, size_t size) {
    return size >= (size_t)4 << 20 && (uintptr_t)memory % 64 == 0;
}

// A thread that has streamed calls this before another may read what it wrote.
static inline void aki_end_streaming(void) {
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

// Uninitialised memory, or NULL. Blocks of 256 bytes or more start on a cache line.
void *aki_allocate(const ak_allocator *allocator, size_t size);
void aki_free(const ak_allocator *allocator, void *memory, size_t size);

// A sum that stops at SIZE_MAX, which aki_allocate refuses. Where size_t has 32 bits, a definition
// within all limits can add up to more, by naming one text or array many times.
static inline size_t aki_add_sizes(size_t a, size_t b) {
    return a + b < a ? SIZE_MAX : a + b;
}

// Lays arrays end to end in one allocation: adds one to `*size` and returns where it starts. Those
// of 64 bytes or more start on a cache line.
static inline size_t aki_reserve(size_t *size, size_t bytes) {
    size_t alignment = bytes >= 64 ? 64 : 8;
    size_t start = aki_add_sizes(*size, -*size % alignment);
    *size = aki_add_sizes(start, bytes);
    return start;
}

static inline void *aki_at(void *allocation, size_t offset) {
    return (char *)allocation + offset;
}
