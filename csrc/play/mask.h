// An immutable choice among a skeleton's joints.
#pragma once

#include "pose/skeleton.h"

typedef struct aki_mask {
    aki_object object;
    bool has[]; // by joint
} aki_mask;

// Returns NULL once it has written `error`.
aki_mask *aki_mask_create(const ak_allocator *allocator, const ak_skeleton *skeleton,
                          const char *const *names, uint32_t count, ak_error *error);

// NULL has every joint.
static inline bool aki_mask_has(const aki_mask *mask, uint32_t joint) {
    return mask == NULL || mask->has[joint];
}
