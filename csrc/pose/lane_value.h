// Interpolation of a value in each lane. Only the sampling kernels include this.
#pragma once

#include "pose/easing_table.h"
#include "pose/rows.h"

// A vector or a quaternion in each lane.
typedef struct lane_value {
    lane of[4];
} lane_value;

// Four floats from each lane's record, at that offset in it.
static ALWAYS_INLINE lane_value load_values(const void *const records[LANES], size_t offset) {
    lane_value result;
    lane_load_across(records, offset / sizeof(float), result.of);
    return result;
}

static ALWAYS_INLINE lane_value splat_value(const float value[4]) {
    return (lane_value){
        {lane_splat(value[0]), lane_splat(value[1]), lane_splat(value[2]), lane_splat(value[3])}};
}

static ALWAYS_INLINE lane_value lerp_values(lane_value from, lane_value to, lane t) {
    for (int i = 0; i < 4; i++) {
        from.of[i] = from.of[i] + (to.of[i] - from.of[i]) * t;
    }
    return from;
}

static ALWAYS_INLINE lane_value add_values(lane_value a, lane_value b) {
    for (int i = 0; i < 4; i++) {
        a.of[i] = a.of[i] + b.of[i];
    }
    return a;
}

typedef struct slerp_weights {
    lane from;
    lane to;
} slerp_weights;

// The usual terms go in two pairs, which need not wait for each other.
static ALWAYS_INLINE lane sum_series(const aki_cursor *cursor, int end, lane x) {
    _Static_assert(AKI_USUAL_SLERP_TERMS == 3, "they are spelled out");
    const float (*series)[2] = cursor->series;
    size_t n = cursor->terms;
    lane tail = lane_splat(series[n][end]);
    while (__builtin_expect(n > AKI_USUAL_SLERP_TERMS, false)) {
        tail = tail * x + series[--n][end];
    }
    return (series[0][end] + series[1][end] * x) + (series[2][end] + tail * x) * (x * x);
}

// For the fraction that all lanes have at a cursor.
static ALWAYS_INLINE slerp_weights weigh_slerp(const aki_cursor *cursor, lane cosine_less_one) {
    return (slerp_weights){sum_series(cursor, 0, cosine_less_one),
                           sum_series(cursor, 1, cosine_less_one)};
}

// The series of aki_slerp_ratio, for a fraction in each lane.
static ALWAYS_INLINE lane_value slerp_values(lane_value from, lane_value to, lane t,
                                             lane cosine_less_one, uint32_t terms) {
    lane u = 1.0F - t;
    lane from_weight = lane_splat(1);
    lane to_weight = lane_splat(1);
    for (uint32_t n = terms; n-- > 0;) {
        lane step = cosine_less_one * aki_slerp_steps[n].scale;
        from_weight = 1.0F + (u * u - aki_slerp_steps[n].square) * step * from_weight;
        to_weight = 1.0F + (t * t - aki_slerp_steps[n].square) * step * to_weight;
    }
    for (int i = 0; i < 4; i++) {
        from.of[i] = from.of[i] * (u * from_weight) + to.of[i] * (t * to_weight);
    }
    return from;
}

// A spline between q and -q passes through zero, and is `from` there.
static ALWAYS_INLINE lane_value normalize_spline(lane_value value, lane_value from,
                                                 lane_mask moving) {
    lane squared = lane_where(moving, dot4(value.of, value.of), lane_splat(1));
    lane is_sound = 1e-12F - squared;
    if (!lane_all_negative(is_sound)) {
        for (int i = 0; i < 4; i++) {
            value.of[i] = lane_where_negative(is_sound, value.of[i], from.of[i]);
        }
        squared = lane_max(dot4(value.of, value.of), lane_splat(TINY));
    }
    scale(value.of, 1.0F / lane_sqrt(squared));
    return value;
}

// From the two halves of each lane's aki_easing_piece.
static ALWAYS_INLINE lane follow_piece(lane_value low, lane_value high, lane fraction) {
    lane x = fraction - high.of[3];
    lane x2 = x * x;
    return ((low.of[0] + low.of[1] * x) + (low.of[2] + low.of[3] * x) * x2) +
           ((high.of[0] + high.of[1] * x) + high.of[2] * x2) * (x2 * x2);
}

// Each lane's easing, from the piece that its fraction lies in.
static ALWAYS_INLINE lane follow_pieces(const void *const pieces[LANES], lane fraction) {
    return follow_piece(load_values(pieces, 0), load_values(pieces, sizeof(float[4])), fraction);
}
