// Assets of one kind, in order, each under a name of its own. It retains them.
#pragma once

#include "base/map.h"
#include "base/text.h"

typedef struct aki_catalog {
    const char *kind; // such as "clip", for messages
    uint32_t limit;
    const ak_allocator *allocator;
    aki_array entries;
    aki_map by_name; // both to an index in `entries`, plus one
    aki_map by_asset;
} aki_catalog;

aki_catalog aki_catalog_begin(const char *kind, uint32_t limit, const ak_allocator *allocator);
void aki_catalog_free(aki_catalog *catalog);
bool aki_catalog_add(ak_error *error, aki_catalog *catalog, const char *name, const void *asset);

// Both give NULL past the end.
const void *aki_catalog_asset(const aki_catalog *catalog, uint32_t index);
const char *aki_catalog_name(const aki_catalog *catalog, uint32_t index);

// NULL with the nearest name in `error`, which may be NULL.
const void *aki_catalog_find(const aki_catalog *catalog, const char *name, ak_error *error);

// Where the asset first stands, or -1.
int32_t aki_catalog_index(const aki_catalog *catalog, const void *asset);
