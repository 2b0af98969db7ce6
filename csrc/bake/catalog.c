#include "bake/catalog.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/nearest.h"

#include <string.h>

typedef struct entry {
    aki_text *name;
    const void *asset;
} entry;

static const entry *entry_at(const aki_catalog *catalog, uint32_t index) {
    return (const entry *)catalog->entries.items + index;
}

static uint32_t hash_address(const void *asset) {
    return (uint32_t)aki_hash_word(0, (uintptr_t)asset);
}

aki_catalog aki_catalog_begin(const char *kind, uint32_t limit, const ak_allocator *allocator) {
    return (aki_catalog){.kind = kind,
                         .limit = limit,
                         .allocator = allocator,
                         .entries = AKI_ARRAY(entry, allocator),
                         .by_name = AKI_MAP(allocator),
                         .by_asset = AKI_MAP(allocator)};
}

void aki_catalog_free(aki_catalog *catalog) {
    for (uint32_t i = 0; i < catalog->entries.count; i++) {
        aki_release(entry_at(catalog, i)->name);
        aki_release(entry_at(catalog, i)->asset);
    }
    aki_array_free(&catalog->entries);
    aki_array_free(&catalog->by_name.cells);
    aki_array_free(&catalog->by_asset.cells);
}

bool aki_catalog_add(ak_error *error, aki_catalog *catalog, const char *name, const void *asset) {
    if (catalog->entries.count == catalog->limit) {
        aki_describe(error, AK_ERROR_LIMIT, "more than the limit of %u %ss", catalog->limit,
                     catalog->kind);
        return false;
    }
    if (aki_catalog_find(catalog, name, NULL) != NULL) {
        aki_describe(error, AK_ERROR_ARGUMENT, "two %ss are named \"%.100s\"", catalog->kind, name);
        return false;
    }
    bool has_room = aki_array_reserve(&catalog->entries, 1) &&
                    aki_map_reserve(&catalog->by_name, 1) && aki_map_reserve(&catalog->by_asset, 1);
    aki_text *copy = has_room ? aki_text_create(catalog->allocator, name) : NULL;
    if (copy == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return false;
    }
    *(entry *)aki_array_push(&catalog->entries) = (entry){copy, aki_retain(asset)};
    aki_map_insert(&catalog->by_name, (uint32_t)aki_hash_text(0, name), catalog->entries.count);
    if (aki_catalog_index(catalog, asset) < 0) {
        aki_map_insert(&catalog->by_asset, hash_address(asset), catalog->entries.count);
    }
    return true;
}

const void *aki_catalog_asset(const aki_catalog *catalog, uint32_t index) {
    return index < catalog->entries.count ? entry_at(catalog, index)->asset : NULL;
}

const char *aki_catalog_name(const aki_catalog *catalog, uint32_t index) {
    return index < catalog->entries.count ? entry_at(catalog, index)->name->chars : NULL;
}

const void *aki_catalog_find(const aki_catalog *catalog, const char *name, ak_error *error) {
    uint32_t hash = (uint32_t)aki_hash_text(0, name);
    uint32_t probe = 0;
    for (uint32_t slot; (slot = aki_map_next(&catalog->by_name, hash, &probe)) != 0;) {
        if (strcmp(entry_at(catalog, slot - 1)->name->chars, name) == 0) {
            return entry_at(catalog, slot - 1)->asset;
        }
    }
    if (error != NULL) {
        aki_nearest nearest = {.typed = name};
        for (uint32_t i = 0; i < catalog->entries.count; i++) {
            aki_nearest_offer(&nearest, entry_at(catalog, i)->name->chars);
        }
        aki_describe(error, AK_ERROR_NOT_FOUND, "unknown %s \"%.100s\"%s", catalog->kind, name,
                     aki_nearest_hint(&nearest));
    }
    return NULL;
}

int32_t aki_catalog_index(const aki_catalog *catalog, const void *asset) {
    uint32_t probe = 0;
    for (uint32_t slot;
         (slot = aki_map_next(&catalog->by_asset, hash_address(asset), &probe)) != 0;) {
        if (entry_at(catalog, slot - 1)->asset == asset) {
            return (int32_t)slot - 1;
        }
    }
    return -1;
}
