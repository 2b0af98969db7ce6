#include "../aligned.h"
#include "driver.h"

#include <string.h>

static void *allocate(void *context, size_t size, size_t alignment) {
    memory *counts = context;
    counts->requests++;
    if (counts->requests >= counts->refuse_from &&
        counts->requests - counts->refuse_from < counts->refuse_count) {
        counts->refusals++;
        return NULL;
    }
    void *block = allocate_aligned(size, alignment);
    CHECK(block != NULL);
    counts->live_blocks++;
    counts->live_bytes += size;
    // Different rubbish each time, so that state which was never written changes the hash.
    return memset(block, (int)(counts->requests % 255) + 1, size);
}

static void release(void *context, void *block, size_t size) {
    memory *counts = context;
    CHECK(counts->live_blocks > 0 && counts->live_bytes >= size);
    counts->live_blocks--;
    counts->live_bytes -= size;
    free_aligned(block);
}

ak_allocator counting_allocator(memory *counts) {
    return (ak_allocator){allocate, release, counts};
}
