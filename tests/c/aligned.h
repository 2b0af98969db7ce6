// Aligned memory for the programs that bring their own allocator, on every platform.
#pragma once

#include <stdlib.h>

static inline void *allocate_aligned(size_t size, size_t alignment) {
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    void *memory; // aligned_alloc would round the size up, and hide overruns from the sanitizer
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
#endif
}

static inline void free_aligned(void *memory) {
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}
