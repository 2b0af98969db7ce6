// Eight floats at a time. Only the files that include this are compiled with -mavx2.
#pragma once

#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define LANES 8

typedef float lane __attribute__((vector_size(32)));

#include "pose/lane_memory.h"

#define lane_stream _mm256_stream_ps
#define lane_min _mm256_min_ps
#define lane_max _mm256_max_ps
#define lane_sqrt _mm256_sqrt_ps

static inline lane lane_splat(float value) {
    return _mm256_set1_ps(value);
}

typedef __m256 lane_mask;

static inline lane_mask lane_mask_of(uint32_t bits) {
    __m256i each = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm256_castsi256_ps(_mm256_cmpeq_epi32(_mm256_set1_epi32((int32_t)bits) & each, each));
}

#define lane_only _mm256_and_ps

static inline lane lane_where(lane_mask mask, lane then, lane otherwise) {
    return _mm256_blendv_ps(otherwise, then, mask);
}

static inline lane lane_where_negative(lane test, lane then, lane otherwise) {
    return lane_where(_mm256_cmp_ps(test, lane_splat(0), _CMP_LT_OQ), then, otherwise);
}

static inline bool lane_all_negative(lane test) {
    return _mm256_movemask_ps(_mm256_cmp_ps(test, lane_splat(0), _CMP_LT_OQ)) == 0xFF;
}

// Transposes the two 4x4 squares that lie side by side in four lanes.
static inline void transpose_halves(const lane rows[4], lane columns[4]) {
    lane low01 = _mm256_unpacklo_ps(rows[0], rows[1]);
    lane low23 = _mm256_unpacklo_ps(rows[2], rows[3]);
    lane high01 = _mm256_unpackhi_ps(rows[0], rows[1]);
    lane high23 = _mm256_unpackhi_ps(rows[2], rows[3]);
    columns[0] = _mm256_shuffle_ps(low01, low23, _MM_SHUFFLE(1, 0, 1, 0));
    columns[1] = _mm256_shuffle_ps(low01, low23, _MM_SHUFFLE(3, 2, 3, 2));
    columns[2] = _mm256_shuffle_ps(high01, high23, _MM_SHUFFLE(1, 0, 1, 0));
    columns[3] = _mm256_shuffle_ps(high01, high23, _MM_SHUFFLE(3, 2, 3, 2));
}

static inline void lane_load_across(const void *const from[LANES], size_t offset, lane to[4]) {
    lane pairs[4];
    for (int i = 0; i < 4; i++) {
        pairs[i] = _mm256_loadu2_m128((const float *)from[i + 4] + offset,
                                      (const float *)from[i] + offset);
    }
    transpose_halves(pairs, to);
}

static inline void lane_store_quads(float *to, const lane from[4]) {
    lane pairs[4];
    transpose_halves(from, pairs);
    for (size_t i = 0; i < 4; i++) {
        lane_store(to + 16 * i, pairs[i]);
    }
}

static inline lane lane_spread_within(const float matrix[16], size_t first, int index) {
    return _mm256_permutevar_ps(lane_load(matrix + first), _mm256_set1_epi32(index));
}

static inline lane lane_repeat_quad(const float quad[4], size_t first) {
    (void)first;
    return _mm256_broadcast_ps((const __m128 *)quad);
}

static inline lane lane_spread_quad(const float quad[4], size_t first) {
    __m256i order = _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1);
    order = _mm256_add_epi32(order, _mm256_set1_epi32((int32_t)first / 4));
    return _mm256_permutevar_ps(lane_repeat_quad(quad, first), order);
}
