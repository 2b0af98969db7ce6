// Records addressed by slot. Records refer to each other by slot, 0 being none, and hold no
// pointers, so copying a pool's bytes copies its meaning. An id is a slot plus its generation.
#pragma once

#include "base/array.h"

// Records are hashed as bytes, so they must have no padding. These two enclose their definitions.
#define AKI_STATE_BEGIN _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define AKI_STATE_END _Pragma("GCC diagnostic pop")

// What the containers of one world share. None of it is state: a restore never rewinds it.
typedef struct aki_context {
    ak_allocator allocator;
    uint32_t last_generation;
    ak_error error;
} aki_context;

typedef struct aki_pool {
    aki_context *context;
    aki_array records;
    aki_array generations; // 0 for a free slot
    aki_array free_bits;
    uint32_t hashed_size; // what follows in a record is left out of the state hash
    uint32_t live;
    uint32_t first_free_word; // none before it has a bit set
} aki_pool;

aki_pool aki_pool_make(aki_context *context, size_t record_size, size_t hashed_size);
#define AKI_POOL(context, type) aki_pool_make(context, sizeof(type), sizeof(type))
#define AKI_POOL_HASHED_UP_TO(context, type, field)                                                \
    aki_pool_make(context, sizeof(type), offsetof(type, field))

// Makes room for `extra` more records. Pointers to records go stale; slots do not.
bool aki_pool_reserve(aki_pool *pool, size_t extra);

// A zeroed record in reserved room. It takes the lowest free slot, so that where a record lands
// depends on what is live and not on history.
uint32_t aki_pool_add(aki_pool *pool);
void aki_pool_remove(aki_pool *pool, uint32_t slot);

static inline void *aki_pool_at(const aki_pool *pool, uint32_t slot) {
    return (char *)pool->records.items + (size_t)slot * pool->records.stride;
}

static inline uint32_t aki_pool_generation(const aki_pool *pool, uint32_t slot) {
    const uint32_t *generations = pool->generations.items;
    return slot < pool->generations.count ? generations[slot] : 0;
}

static inline uint64_t aki_pool_id(const aki_pool *pool, uint32_t slot) {
    return (uint64_t)aki_pool_generation(pool, slot) << 32 | slot;
}

// The slot of a live id, or 0.
static inline uint32_t aki_pool_find(const aki_pool *pool, uint64_t id) {
    uint32_t generation = aki_pool_generation(pool, (uint32_t)id);
    return generation != 0 && generation == id >> 32 ? (uint32_t)id : 0;
}

// The first live slot after `slot`, or 0.
static inline uint32_t aki_pool_next(const aki_pool *pool, uint32_t slot) {
    while (++slot < pool->generations.count) {
        if (aki_pool_generation(pool, slot) != 0) {
            return slot;
        }
    }
    return 0;
}

#define AKI_EACH_SLOT(slot, pool)                                                                  \
    for (uint32_t slot = aki_pool_next(pool, 0); (slot) != 0; (slot) = aki_pool_next(pool, slot))
