#include "base/visitor.h"

#include "base/hash.h"

static void transfer(aki_visitor *visitor, void *bytes, size_t size) {
    if (size > 0 && visitor->mode == AKI_SAVE) {
        memcpy(visitor->bytes + visitor->size, bytes, size);
    } else if (size > 0 && visitor->mode == AKI_LOAD) {
        memcpy(bytes, visitor->bytes + visitor->size, size);
    }
    visitor->size += size;
}

void aki_visit_bytes(aki_visitor *visitor, void *bytes, size_t size) {
    transfer(visitor, bytes, size);
    if (visitor->mode == AKI_HASH) {
        visitor->hash = aki_hash_bytes(visitor->hash, bytes, size);
    }
}

void aki_visit_index(aki_visitor *visitor, aki_array *array) {
    transfer(visitor, &array->count, sizeof array->count);
    transfer(visitor, array->items, (size_t)array->count * array->stride);
    if (visitor->mode == AKI_FREE) {
        aki_array_free(array);
    }
}

void aki_visit_map(aki_visitor *visitor, aki_map *map) {
    transfer(visitor, &map->used, sizeof map->used);
    aki_visit_index(visitor, &map->cells);
}

void aki_visit_pool(aki_visitor *visitor, aki_pool *pool) {
    if (visitor->mode == AKI_HASH) {
        AKI_EACH_SLOT (slot, pool) {
            visitor->hash = aki_hash_word(visitor->hash, slot);
            aki_visit_bytes(visitor, aki_pool_at(pool, slot), pool->hashed_size);
        }
    }
    aki_visit_bytes(visitor, &pool->live, sizeof pool->live);
    transfer(visitor, &pool->first_free_word, sizeof pool->first_free_word);
    aki_visit_index(visitor, &pool->records);
    aki_visit_index(visitor, &pool->generations);
    aki_visit_index(visitor, &pool->free_bits);
}
