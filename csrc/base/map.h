// An index from hashes to slots. Several slots may share a hash, so the caller checks each.
#pragma once

#include "base/array.h"

typedef struct aki_map_cell {
    uint32_t hash;
    uint32_t slot;
} aki_map_cell;

typedef struct aki_map {
    aki_array cells; // none, or a power of two
    uint32_t used;
} aki_map;

#define AKI_MAP(allocator) ((aki_map){.cells = AKI_ARRAY(aki_map_cell, allocator)})

bool aki_map_reserve(aki_map *map, size_t extra);
void aki_map_insert(aki_map *map, uint32_t hash, uint32_t slot);
void aki_map_remove(aki_map *map, uint32_t hash, uint32_t slot);

// The next slot filed under `hash`, or 0. Start with `*probe` at 0.
uint32_t aki_map_next(const aki_map *map, uint32_t hash, uint32_t *probe);
