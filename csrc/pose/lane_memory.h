// Loads and stores for the lanes of x86-64. Intel's own may alias anything, so that every pointer
// and count would be read again after each store.
#pragma once

typedef float unaligned_lane __attribute__((vector_size(sizeof(lane)), aligned(sizeof(float))));

static inline lane lane_load(const float *from) {
    return *(const unaligned_lane *)from;
}

static inline void lane_store(float *to, lane value) {
    *(unaligned_lane *)to = value;
}
