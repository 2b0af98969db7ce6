// Numbers in floats, with a character in each lane. Include a lane type first.
//
// Comparing lanes gives a test, and tests combine by & and |. Code may skip what no lane needs, but
// must then choose by the same test, so that a character's bits never depend on its neighbours.
#pragma once

#include "base/bits.h"

#include <math.h>
#include <stdint.h>

#define HALF_TURN 3.14159265F
#define LEAST_SQUARE 1e-36F // of a length that has a direction

// The float in one lane of a variable.
#define IN_LANE(lanes, index) (((float *)&(lanes))[index])

#if LANES == 1
typedef int32_t lane_int;
#define whole_numbers(value) ((int32_t)(value))
#else
typedef int32_t lane_int __attribute__((vector_size(sizeof(lane))));
#define whole_numbers(value) __builtin_convertvector(value, lane_int)
#endif

typedef double four_doubles __attribute__((vector_size(4 * sizeof(double))));
typedef float four_floats __attribute__((vector_size(4 * sizeof(float))));

// Four numbers of each lane, as four lanes.
static inline void spread_fours(const four_floats fours[LANES], lane numbers[4]) {
    const void *records[LANES];
    for (int i = 0; i < LANES; i++) {
        records[i] = &fours[i];
    }
    lane_load_across(records, 0, numbers);
}

// Tests -------------------------------------------------------------------------------------------

typedef lane_int test;

#if LANES == 1
static inline lane where(test holds, lane then, lane otherwise) {
    return holds ? then : otherwise;
}

static inline test unless(test holds) {
    return !holds;
}

static inline lane_int only_where(test holds, lane_int number) {
    return holds ? number : 0;
}
#else
static inline lane where(test holds, lane then, lane otherwise) {
    return (lane)((holds & (test)then) | (~holds & (test)otherwise));
}

static inline test unless(test holds) {
    return ~holds;
}

static inline lane_int only_where(test holds, lane_int number) {
    return holds & number;
}
#endif

// A bit for each lane in which it holds.
static inline uint32_t lanes_of(test holds) {
#if LANES == 1
    return (uint32_t)holds;
#elif defined(__aarch64__)
    return (uint32_t)vaddvq_s32((int32x4_t)(holds & (test){1, 2, 4, 8}));
#elif LANES == 4
    return (uint32_t)_mm_movemask_ps((lane)holds);
#elif LANES == 8
    return (uint32_t)_mm256_movemask_ps((lane)holds);
#else
    return _mm512_test_epi32_mask((__m512i)holds, (__m512i)holds);
#endif
}

static inline bool any(test holds) {
    return lanes_of(holds) != 0;
}

static inline bool all(test holds) {
    return lanes_of(holds) == (1U << LANES) - 1;
}

static inline test everywhere_if(bool holds) {
    return lane_splat(holds) > 0.0F;
}

#define EACH_LANE_WHERE(index, holds) AKI_EACH_BIT (index, lanes_of(holds))

// Arithmetic --------------------------------------------------------------------------------------

#define ZERO lane_splat(0)
#define ONE lane_splat(1)

static inline lane magnitude(lane value) {
#if LANES == 1
    return fabsf(value);
#else
    return (lane)((test)value & INT32_MAX);
#endif
}

static inline lane positive_part(lane value) {
    return lane_max(value, ZERO);
}

static inline lane sign_of(lane value) {
    return where(value < 0.0F, lane_splat(-1), ONE);
}

// NaN becomes `low`.
static inline lane clamp(lane value, lane low, lane high) {
    return lane_min(lane_max(value, low), high);
}

static inline lane clamp01(lane value) {
    return clamp(value, ZERO, ONE);
}

static inline lane between(lane from, lane to, lane part) {
    return from + (to - from) * part;
}

static inline lane smooth01(lane value) {
    lane t = clamp01(value);
    return t * t * (3.0F - 2.0F * t);
}

static inline lane smoothstep(float from, float to, lane value) {
    return smooth01((value - from) * (1 / (to - from)));
}

// atan2, by the series about the nearest eighth of a turn.
static inline lane angle_of(lane y, lane x) {
    lane small = lane_min(magnitude(x), magnitude(y));
    lane large = lane_max(lane_max(magnitude(x), magnitude(y)), lane_splat(LEAST_SQUARE));
    test near_axis = small < 0.41421356F * large;
    lane z = where(near_axis, small, small - large) / where(near_axis, large, small + large);
    lane z2 = z * z;
    lane z4 = z2 * z2;
    lane low = (z2 * (1.0F / 5) - 1.0F / 3) + z4 * (z2 * (1.0F / 9) - 1.0F / 7);
    lane high = (z2 * (1.0F / 13) - 1.0F / 11) - z4 * (1.0F / 15);
    lane angle = z + z * z2 * (low + z4 * z4 * high);
    angle = where(near_axis, angle, angle + HALF_TURN / 4);
    angle = where(magnitude(y) > magnitude(x), HALF_TURN / 2 - angle, angle);
    angle = where(x < 0.0F, HALF_TURN - angle, angle);
    return where(y < 0.0F, -angle, angle);
}

typedef struct half_angle {
    lane sine, cosine;
} half_angle;

// For angles of up to a little over a half turn, either way.
static inline half_angle halve(lane radians) {
    lane x = radians * 0.5F;
    lane x2 = x * x;
    lane x4 = x2 * x2;
    lane odd = (x2 * (1.0F / 120) - 1.0F / 6) +
               x4 * ((x2 * (1.0F / 362880) - 1.0F / 5040) +
                     x4 * (x2 * (1.0F / 6227020800.0F) - 1.0F / 39916800.0F));
    lane even =
        (x2 * (1.0F / 24) - 0.5F) + x4 * ((x2 * (1.0F / 40320) - 1.0F / 720) +
                                          x4 * (x2 * (1.0F / 479001600.0F) - 1.0F / 3628800));
    return (half_angle){x + x * x2 * odd, 1.0F + x2 * even};
}
