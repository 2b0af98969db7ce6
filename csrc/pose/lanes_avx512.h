// Sixteen floats at a time. Only the files that include this are compiled with -mavx512f.
#pragma once

#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define LANES 16

typedef float lane __attribute__((vector_size(64)));

#include "pose/lane_memory.h"

#define lane_stream _mm512_stream_ps
#define lane_min _mm512_min_ps
#define lane_max _mm512_max_ps
#define lane_sqrt _mm512_sqrt_ps

static inline lane lane_splat(float value) {
    return _mm512_set1_ps(value);
}

typedef __mmask16 lane_mask;

static inline lane_mask lane_mask_of(uint32_t bits) {
    return (lane_mask)bits;
}

#define lane_only _mm512_maskz_mov_ps

static inline lane lane_where(lane_mask mask, lane then, lane otherwise) {
    return _mm512_mask_mov_ps(otherwise, mask, then);
}

static inline lane lane_where_negative(lane test, lane then, lane otherwise) {
    return lane_where(_mm512_cmp_ps_mask(test, lane_splat(0), _CMP_LT_OQ), then, otherwise);
}

static inline bool lane_all_negative(lane test) {
    return _mm512_cmp_ps_mask(test, lane_splat(0), _CMP_LT_OQ) == 0xFFFF;
}

// Transposes the four 4x4 squares that lie side by side in four lanes.
static inline void transpose_quarters(const lane rows[4], lane columns[4]) {
    lane low01 = _mm512_unpacklo_ps(rows[0], rows[1]);
    lane low23 = _mm512_unpacklo_ps(rows[2], rows[3]);
    lane high01 = _mm512_unpackhi_ps(rows[0], rows[1]);
    lane high23 = _mm512_unpackhi_ps(rows[2], rows[3]);
    columns[0] = _mm512_shuffle_ps(low01, low23, _MM_SHUFFLE(1, 0, 1, 0));
    columns[1] = _mm512_shuffle_ps(low01, low23, _MM_SHUFFLE(3, 2, 3, 2));
    columns[2] = _mm512_shuffle_ps(high01, high23, _MM_SHUFFLE(1, 0, 1, 0));
    columns[3] = _mm512_shuffle_ps(high01, high23, _MM_SHUFFLE(3, 2, 3, 2));
}

static inline __m128 load_quad(const void *from, size_t offset) {
    return _mm_loadu_ps((const float *)from + offset);
}

static inline void lane_load_across(const void *const from[LANES], size_t offset, lane to[4]) {
    lane rows[4];
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm512_castps128_ps512(load_quad(from[i], offset));
        rows[i] = _mm512_insertf32x4(rows[i], load_quad(from[i + 4], offset), 1);
        rows[i] = _mm512_insertf32x4(rows[i], load_quad(from[i + 8], offset), 2);
        rows[i] = _mm512_insertf32x4(rows[i], load_quad(from[i + 12], offset), 3);
    }
    transpose_quarters(rows, to);
}

static inline void lane_store_quads(float *to, const lane from[4]) {
    lane quads[4];
    transpose_quarters(from, quads);
    for (size_t i = 0; i < 4; i++) {
        lane_store(to + 16 * i, quads[i]);
    }
}

static inline lane lane_spread_within(const float matrix[16], size_t first, int index) {
    return _mm512_permutevar_ps(lane_load(matrix + first), _mm512_set1_epi32(index));
}

static inline lane lane_repeat_quad(const float quad[4], size_t first) {
    (void)first;
    return _mm512_broadcast_f32x4(load_quad(quad, 0));
}

static inline lane lane_spread_quad(const float quad[4], size_t first) {
    __m512i order = _mm512_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    return _mm512_permutevar_ps(lane_repeat_quad(quad, first), order);
}
