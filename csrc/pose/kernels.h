// The kernels, written once. Each kernels_*.c includes a lane type and then this file.
//
// Lanes never mix: each number goes through the same operations in the same order whatever LANES
// is, which is why all instruction sets give the same bits. Mixing puts the joints of one pose side
// by side in a lane; the hierarchy, where joints wait for each other, puts poses side by side.
#pragma once

#include "pose/keys.h"
#include "pose/mixer.h"
#include "pose/rotation_mean.h"

#include <float.h>
#include <string.h>

#define EACH_LANE(at) for (uint32_t at = 0; (at) < AKI_BLOCK; (at) += LANES)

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

static inline lane lane_min(lane a, lane b) {
    return -lane_max(-a, -b);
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

static inline lane near_inverse_length(lane squared) {
    return 1.0F - (squared - 1.0F) * 0.5F;
}

// Finite for a length of zero. Where one clip moves a joint, the length is so near 1 that a
// straight line does for the square root. Each lane decides that alone.
static inline lane inverse_length(const lane rotation[4]) {
    lane squared = dot4(rotation, rotation);
    lane excess = squared - 1.0F;
    return lane_where_negative(excess * excess - 1.6e-7F, near_inverse_length(squared),
                               1.0F / lane_sqrt(lane_max(squared, lane_splat(TINY))));
}

static inline void scale(lane rotation[4], lane factor) {
    for (int i = 0; i < 4; i++) {
        rotation[i] = rotation[i] * factor;
    }
}

#include "pose/sampling_kernels.h"

#include "pose/mixing_kernels.h"

#include "pose/scrub_kernels.h"

#include "pose/layer_kernels.h"

#include "pose/hierarchy_kernels.h"

static inline void write_transforms(const aki_local_pose *block, uint32_t at,
                                    float *const outs[LANES]) {
    enum {
        IN_SQUARES = AKI_COMPONENTS - 2
    };
    for (uint32_t first = 0; first < IN_SQUARES; first += LANES) {
        lane by_component[LANES];
        lane by_slot[LANES];
        for (uint32_t i = 0; i < LANES; i++) {
            by_component[i] = lane_load(floats_at(block, first + i, at));
        }
        lane_transpose(by_component, by_slot);
        for (uint32_t i = 0; i < LANES; i++) {
            lane_store(outs[i] + first, by_slot[i]);
        }
    }
    float pairs[2 * LANES];
    lane_store_pairs(pairs, lane_load(floats_at(block, IN_SQUARES, at)),
                     lane_load(floats_at(block, IN_SQUARES + 1, at)));
    for (uint32_t i = 0; i < LANES; i++) {
        memcpy(outs[i] + IN_SQUARES, &pairs[2 * i], 2 * sizeof(float));
    }
}

static void to_transforms(const ak_skeleton *skeleton, const aki_local_pose *pose,
                          ak_transform *out) {
    uint32_t count = skeleton->joint_count;
    const aki_slot *slots = skeleton->slots;
    uint32_t slot = 0;
    for (; slot + LANES <= count; slot += LANES) {
        float *outs[LANES];
        for (size_t i = 0; i < LANES; i++) {
            outs[i] = (float *)&out[slots[slot + i].joint];
        }
        write_transforms(&pose[slot / AKI_BLOCK], slot % AKI_BLOCK, outs);
    }
    for (; slot < count; slot++) {
        float *joint = (float *)&out[slots[slot].joint];
        for (uint32_t i = 0; i < AKI_COMPONENTS; i++) {
            joint[i] = pose[slot / AKI_BLOCK].components[i][slot % AKI_BLOCK];
        }
    }
}

const aki_kernels KERNELS = {KERNELS_NAME, mix, move_pose, lay, to_model, to_transforms};
