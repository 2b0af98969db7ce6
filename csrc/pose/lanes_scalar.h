// One float at a time, for any processor. This file also documents what a lane type provides.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LANES 1

// LANES floats, with +, -, * and / among themselves and with a float.
typedef float lane;

// Addresses need no more alignment than a float's.
static inline lane lane_load(const float *from) {
    return *from;
}

static inline void lane_store(float *to, lane value) {
    *to = value;
}

// A store that may go past the caches, to an address that is aligned to a lane.
#define lane_stream lane_store

static inline lane lane_splat(float value) {
    return value;
}

// Both give `b` if either is NaN.
static inline lane lane_min(lane a, lane b) {
    return a < b ? a : b;
}

static inline lane lane_max(lane a, lane b) {
    return a > b ? a : b;
}

static inline lane lane_sqrt(lane value) {
    return sqrtf(value);
}

static inline lane lane_where_negative(lane test, lane then, lane otherwise) {
    return test < 0 ? then : otherwise;
}

static inline bool lane_all_negative(lane test) {
    return test < 0;
}

// A choice of lanes.
typedef bool lane_mask;

// By the lowest LANES bits.
static inline lane_mask lane_mask_of(uint32_t bits) {
    return bits & 1;
}

static inline lane lane_where(lane_mask mask, lane then, lane otherwise) {
    return mask ? then : otherwise;
}

// Zero in the other lanes.
static inline lane lane_only(lane_mask mask, lane value) {
    return mask ? value : 0;
}

// Loads four floats from that many floats past an address for each lane, into four lanes.
static inline void lane_load_across(const void *const from[LANES], size_t offset, lane to[4]) {
    for (int i = 0; i < 4; i++) {
        to[i] = ((const float *)from[0])[offset + i];
    }
}

// Stores each lane's four numbers together, at its aki_quad_place.
static inline void lane_store_quads(float *to, const lane from[4]) {
    for (int i = 0; i < 4; i++) {
        to[i] = from[i];
    }
}

// The rest give the entries of a 4x4 matrix from `first` on. Its rows or columns are quads.

// For each entry, the one at that index in its own quad.
static inline lane lane_spread_within(const float matrix[16], size_t first, int index) {
    return matrix[first / 4 * 4 + index];
}

// As if the matrix were a, b, c, d, four times over.
static inline lane lane_repeat_quad(const float quad[4], size_t first) {
    return quad[first % 4];
}

// As if it were a four times, then b, c and d.
static inline lane lane_spread_quad(const float quad[4], size_t first) {
    return quad[first / 4];
}
