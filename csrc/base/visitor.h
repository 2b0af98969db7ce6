// Each part of a world lists its state once, in a visit function. Snapshots and the state hash all
// walk that list, so none can miss what another covers.
#pragma once

#include "base/map.h"
#include "base/pool.h"

typedef enum aki_visit_mode {
    AKI_MEASURE,
    AKI_SAVE,
    AKI_LOAD, // into the world that saved: its arrays have not shrunk, so nothing is allocated
    AKI_HASH,
    AKI_FREE,
} aki_visit_mode;

typedef struct aki_visitor {
    aki_visit_mode mode;
    char *bytes;
    size_t size; // visited so far
    uint64_t hash;
} aki_visitor;

void aki_visit_bytes(aki_visitor *visitor, void *bytes, size_t size);
void aki_visit_pool(aki_visitor *visitor, aki_pool *pool);

// These are not hashed. They are for what follows from the pools, or is the host's own.
void aki_visit_index(aki_visitor *visitor, aki_array *array);
void aki_visit_map(aki_visitor *visitor, aki_map *map);
