// What the library asks of the system and the processor. Threads are in platform_threads.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// NULL when out of memory. `alignment` is a power of two, and at least that of a pointer.
void *aki_aligned_allocate(size_t size, size_t alignment);
void aki_aligned_free(void *memory);

// Writes "" if the variable is not set, and shortens one that does not fit.
void aki_read_environment(const char *name, char *value, size_t capacity);

// The same for ever on a system that cannot fork.
int64_t aki_process_id(void);

#ifdef __x86_64__
// The widest registers to use: 128 for SSE2, 256 for AVX2 or 512 for AVX-512.
int aki_vector_bits(void);
#endif
