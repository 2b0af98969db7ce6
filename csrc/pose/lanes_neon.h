// Four floats at a time, for any AArch64.
#pragma once

#include <arm_neon.h>
#include <stdbool.h>
#include <stddef.h>

#define LANES 4

typedef float32x4_t lane;

#define lane_load vld1q_f32
#define lane_store vst1q_f32
#define lane_stream vst1q_f32
#define lane_splat vdupq_n_f32
#define lane_sqrt vsqrtq_f32

// Not vminq_f32 and vmaxq_f32, which differ from the others on zeros of opposite sign.
static inline lane lane_min(lane a, lane b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

static inline lane lane_max(lane a, lane b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

typedef uint32x4_t lane_mask;

static inline lane_mask lane_mask_of(uint32_t bits) {
    return vtstq_u32(vdupq_n_u32(bits), (uint32x4_t){1, 2, 4, 8});
}

#define lane_where vbslq_f32

static inline lane lane_only(lane_mask mask, lane value) {
    return vreinterpretq_f32_u32(mask & vreinterpretq_u32_f32(value));
}

static inline lane lane_where_negative(lane test, lane then, lane otherwise) {
    return lane_where(vcltzq_f32(test), then, otherwise);
}

static inline bool lane_all_negative(lane test) {
    return vminvq_u32(vcltzq_f32(test)) != 0;
}

static inline void transpose(const lane rows[LANES], lane columns[LANES]) {
    lane low02 = vzip1q_f32(rows[0], rows[2]);
    lane low13 = vzip1q_f32(rows[1], rows[3]);
    lane high02 = vzip2q_f32(rows[0], rows[2]);
    lane high13 = vzip2q_f32(rows[1], rows[3]);
    columns[0] = vzip1q_f32(low02, low13);
    columns[1] = vzip2q_f32(low02, low13);
    columns[2] = vzip1q_f32(high02, high13);
    columns[3] = vzip2q_f32(high02, high13);
}

#include "pose/lane_quads.h"
