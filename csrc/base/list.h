// Ordered lists threaded through the records of a pool. A list is the slot of its first record.
#pragma once

#include "base/pool.h"

typedef uint32_t aki_list;

typedef struct aki_link {
    uint32_t previous; // the first record's is the last record
    uint32_t next;
} aki_link;

// Which link of which pool's records a list runs through.
typedef struct aki_chain {
    const aki_pool *pool;
    size_t offset;
} aki_chain;

#define AKI_CHAIN(pool, type, link) ((aki_chain){(pool), offsetof(type, link)})

static inline aki_link *aki_link_at(aki_chain chain, uint32_t slot) {
    return (aki_link *)((char *)aki_pool_at(chain.pool, slot) + chain.offset);
}

static inline void aki_list_append(aki_chain chain, aki_list *list, uint32_t slot) {
    if (*list == 0) {
        *aki_link_at(chain, slot) = (aki_link){.previous = slot};
        *list = slot;
        return;
    }
    aki_link *first = aki_link_at(chain, *list);
    *aki_link_at(chain, slot) = (aki_link){.previous = first->previous};
    aki_link_at(chain, first->previous)->next = slot;
    first->previous = slot;
}

static inline void aki_list_remove(aki_chain chain, aki_list *list, uint32_t slot) {
    aki_link link = *aki_link_at(chain, slot);
    aki_link_at(chain, link.next != 0 ? link.next : *list)->previous = link.previous;
    if (slot == *list) {
        *list = link.next;
    } else {
        aki_link_at(chain, link.previous)->next = link.next;
    }
    *aki_link_at(chain, slot) = (aki_link){0};
}

// The body may grow the pool, and must leave the loop if it removes `slot`.
#define AKI_EACH_IN_LIST(slot, chain, list)                                                        \
    for (uint32_t slot = (list); (slot) != 0; (slot) = aki_link_at(chain, slot)->next)
