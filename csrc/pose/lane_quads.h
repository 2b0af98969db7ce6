// What the lane types of four floats share. Each includes this after its `transpose`.
#pragma once

static inline void lane_load_across(const void *const from[LANES], size_t offset, lane to[4]) {
    lane rows[LANES];
    for (int i = 0; i < LANES; i++) {
        rows[i] = lane_load((const float *)from[i] + offset);
    }
    transpose(rows, to);
}

static inline void lane_store_quads(float *to, const lane from[4]) {
    lane quads[LANES];
    transpose(from, quads);
    for (size_t i = 0; i < 4; i++) {
        lane_store(to + 16 * i, quads[i]);
    }
}

static inline lane lane_spread_within(const float matrix[16], size_t first, int index) {
    return lane_splat(matrix[first + index]);
}

static inline lane lane_repeat_quad(const float quad[4], size_t first) {
    (void)first;
    return lane_load(quad);
}

static inline lane lane_spread_quad(const float quad[4], size_t first) {
    return lane_splat(quad[first / 4]);
}
