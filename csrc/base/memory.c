#include "base/memory.h"

#include "base/error.h"
#include "base/platform.h"

static void *system_allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    return aki_aligned_allocate(size, alignment);
}

static void system_release(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    aki_aligned_free(memory);
}

bool aki_choose_allocator(ak_error *error, const ak_allocator *given, ak_allocator *chosen) {
    *chosen = given != NULL ? *given : (ak_allocator){system_allocate, system_release, NULL};
    if (chosen->allocate == NULL || chosen->release == NULL) {
        aki_describe(error, AK_ERROR_ARGUMENT, "an allocator needs both allocate and release");
        return false;
    }
    return true;
}

void *aki_allocate(const ak_allocator *allocator, size_t size) {
    if (size == SIZE_MAX) {
        return NULL;
    }
    return allocator->allocate(allocator->context, size, size >= 256 ? 64 : 16);
}

void aki_free(const ak_allocator *allocator, void *memory, size_t size) {
    if (memory != NULL) {
        allocator->release(allocator->context, memory, size);
    }
}
