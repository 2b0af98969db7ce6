// The kernels, written once. Each kernels_*.c includes a lane type and then this file.
//
// Lanes never mix: each number goes through the same operations in the same order whatever LANES
// is, which is why all instruction sets give the same bits.
#pragma once

#include "pose/keys.h"
#include "pose/mixer.h"
#include "pose/rotation_mean.h"

#include <float.h>
#include <string.h>

// For functions that pass lanes, which must stay in registers, and for rare paths out of those.
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))

// A floor for divisors, so that lanes without weight stay finite.
#define TINY 1e-30F

enum {
    FIRST_ROTATION = 3,
    FIRST_SCALE = 7,
};

static inline lane negate_where_negative(lane value, lane test) {
    return lane_where_negative(test, -value, value);
}

static inline lane dot4(const lane a[4], const lane b[4]) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

static inline void load_rotation(const float *from, lane rotation[4]) {
#pragma GCC unroll 4 // or else it is taken for a memcpy, and goes through the stack
    for (int i = 0; i < 4; i++) {
        rotation[i] = lane_load(from + i * AKI_BLOCK);
    }
}

static inline void store_rotation(float *to, const lane rotation[4]) {
    for (int i = 0; i < 4; i++) {
        lane_store(to + i * AKI_BLOCK, rotation[i]);
    }
}

// The floats of a block, from one lane of one component on.
static inline float *floats_at(const aki_local_pose *block, size_t component, size_t at) {
    return (float *)block + component * AKI_BLOCK + at;
}

static inline lane length(const lane rotation[4]) {
    return lane_sqrt(lane_max(dot4(rotation, rotation), lane_splat(TINY)));
}

static inline void scale(lane rotation[4], lane factor) {
    for (int i = 0; i < 4; i++) {
        rotation[i] = rotation[i] * factor;
    }
}

#include "pose/slices.h"

#include "pose/sampling_kernels.h"

#include "pose/mixing_kernels.h"

#include "pose/scrub_kernels.h"

#include "pose/layer_kernels.h"

#include "pose/hierarchy_kernels.h"

#include "pose/transform_kernels.h"

const aki_kernels KERNELS = {KERNELS_NAME, mix, move_pose, lay, to_model, to_transforms};
