// Four floats at a time, for any x86-64.
#pragma once

#include <emmintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define LANES 4

typedef float lane __attribute__((vector_size(16)));

#include "pose/lane_memory.h"

#define lane_stream _mm_stream_ps
#define lane_min _mm_min_ps
#define lane_max _mm_max_ps
#define lane_sqrt _mm_sqrt_ps

static inline lane lane_splat(float value) {
    return _mm_set1_ps(value);
}

typedef __m128 lane_mask;

static inline lane_mask lane_mask_of(uint32_t bits) {
    __m128i each = _mm_setr_epi32(1, 2, 4, 8);
    return _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_set1_epi32((int32_t)bits) & each, each));
}

#define lane_only _mm_and_ps

static inline lane lane_where(lane_mask mask, lane then, lane otherwise) {
    return _mm_or_ps(_mm_and_ps(mask, then), _mm_andnot_ps(mask, otherwise));
}

static inline lane lane_where_negative(lane test, lane then, lane otherwise) {
    return lane_where(_mm_cmplt_ps(test, lane_splat(0)), then, otherwise);
}

static inline bool lane_all_negative(lane test) {
    return _mm_movemask_ps(_mm_cmplt_ps(test, lane_splat(0))) == 0xF;
}

static inline void transpose(const lane rows[LANES], lane columns[LANES]) {
    for (int i = 0; i < LANES; i++) {
        columns[i] = rows[i];
    }
    _MM_TRANSPOSE4_PS(columns[0], columns[1], columns[2], columns[3]);
}

#include "pose/lane_quads.h"
