// The host's own integer on each node. They lie in an array by slot, which ends after the last that
// was set: a node's record stays two cache lines long, and the state hash leaves them out.
#pragma once

#include "host/host.h"

static inline uint64_t aki_user_data(const aki_host *host, uint32_t node) {
    return node < host->user_data.count ? ((const uint64_t *)host->user_data.items)[node] : 0;
}

// Makes room for those of the slots up to `node`.
static inline bool aki_reserve_user_data(aki_host *host, uint32_t node) {
    aki_array *values = &host->user_data;
    return node < values->count || aki_array_reserve(values, node + 1 - values->count);
}

// Needs reserved room, unless the value is 0.
static inline void aki_set_user_data(aki_host *host, uint32_t node, uint64_t value) {
    while (value != 0 && host->user_data.count <= node) {
        aki_array_push(&host->user_data);
    }
    if (node < host->user_data.count) {
        ((uint64_t *)host->user_data.items)[node] = value;
    }
}
