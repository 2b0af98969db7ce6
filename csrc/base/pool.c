#include "base/pool.h"

#include <string.h>

aki_pool aki_pool_make(aki_context *context, size_t record_size, size_t hashed_size) {
    return (aki_pool){
        .context = context,
        .records = {.allocator = &context->allocator, .stride = (uint32_t)record_size},
        .generations = AKI_ARRAY(uint32_t, &context->allocator),
        .free_bits = AKI_ARRAY(uint64_t, &context->allocator),
        .hashed_size = (uint32_t)hashed_size,
    };
}

bool aki_pool_reserve(aki_pool *pool, size_t extra) {
    size_t slots = 1 + pool->live + extra;
    if (slots <= pool->records.count) {
        return true;
    }
    size_t more = slots - pool->records.count;
    return aki_array_reserve(&pool->records, more) && aki_array_reserve(&pool->generations, more) &&
           aki_array_reserve(&pool->free_bits, slots / 64 + 1 - pool->free_bits.count);
}

static uint32_t append_slot(aki_pool *pool) {
    uint32_t slot = pool->records.count;
    aki_array_push(&pool->records);
    aki_array_push(&pool->generations);
    if (slot % 64 == 0) {
        aki_array_push(&pool->free_bits);
    }
    return slot;
}

static uint32_t reuse_slot(aki_pool *pool) {
    uint64_t *words = pool->free_bits.items;
    while (words[pool->first_free_word] == 0) {
        pool->first_free_word++;
    }
    uint64_t *word = &words[pool->first_free_word];
    uint32_t slot = pool->first_free_word * 64 + (uint32_t)__builtin_ctzll(*word);
    *word &= *word - 1;
    memset(aki_pool_at(pool, slot), 0, pool->records.stride);
    return slot;
}

uint32_t aki_pool_add(aki_pool *pool) {
    if (pool->records.count == 0) {
        append_slot(pool); // slot 0 means none
    }
    pool->live++;
    uint32_t slot = pool->live < pool->records.count ? reuse_slot(pool) : append_slot(pool);
    uint32_t *last = &pool->context->last_generation;
    *last = *last == UINT32_MAX ? 1 : *last + 1;
    ((uint32_t *)pool->generations.items)[slot] = *last;
    return slot;
}

void aki_pool_remove(aki_pool *pool, uint32_t slot) {
    ((uint32_t *)pool->generations.items)[slot] = 0;
    ((uint64_t *)pool->free_bits.items)[slot / 64] |= 1ULL << slot % 64;
    if (slot / 64 < pool->first_free_word) {
        pool->first_free_word = slot / 64;
    }
    pool->live--;
}
