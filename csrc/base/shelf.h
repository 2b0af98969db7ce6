// The side table through which a world's records hold objects: names, clips, definitions.
//
// A slot that nothing keeps lasts until the sweep at the end of the public call. So a call first
// shelves all it needs, which can fail, and then keeps those slots, which cannot; on failure there
// is nothing to undo. It also means that no object vanishes while a callback runs.
#pragma once

#include "base/list.h"
#include "base/text.h"
#include "base/visitor.h"

AKI_STATE_BEGIN
typedef struct aki_shelved {
    uint64_t content_hash;
    uint32_t keepers;

    uint32_t key; // not hashed from here on: these depend on addresses
    union {
        const aki_object *object;
        uint64_t room; // so that a shorter pointer leaves no padding
    };
    aki_link sweep; // set while it waits for the sweep
} aki_shelved;
AKI_STATE_END

typedef struct aki_shelf {
    aki_pool slots;
    aki_map index;
    aki_list to_sweep;

    // Not state.
    bool collects_late;
    aki_array retired; // objects that wait for aki_shelf_collect
} aki_shelf;

aki_shelf aki_shelf_make(aki_context *context);

// Only the slots: whoever saves, loads or frees them also retains or releases their objects.
void aki_shelf_visit(aki_shelf *shelf, aki_visitor *visitor);

// These find or add a slot, and return 0 when out of memory. Equal texts share one.
uint32_t aki_shelve_text(aki_shelf *shelf, const char *chars);
uint32_t aki_shelve_joined(aki_shelf *shelf, const char *prefix, const char *chars);
uint32_t aki_shelve(aki_shelf *shelf, const void *object);

// 0 when no record has that object or text.
uint32_t aki_shelf_find_object(const aki_shelf *shelf, const void *object);
uint32_t aki_shelf_find_text(const aki_shelf *shelf, const char *chars);

// For objects that are found by something else than their text or address. `matches` is only shown
// objects that were added with aki_shelf_add under the same `kind`.
typedef enum aki_shelf_kind {
    AKI_SHELF_TEXT,
    AKI_SHELF_ADDRESS,
    AKI_SHELF_BINDING,
    AKI_SHELF_GRAPH_BINDING,
    AKI_SHELF_LAYER_BINDING,
    AKI_SHELF_MODIFIER,
    AKI_SHELF_KINDS,
} aki_shelf_kind;

uint32_t aki_shelf_find(const aki_shelf *shelf, aki_shelf_kind kind, uint64_t hash,
                        bool (*matches)(const void *object, const void *wanted),
                        const void *wanted);
uint32_t aki_shelf_add(aki_shelf *shelf, aki_shelf_kind kind, uint64_t hash, const void *object);

// All of these take slot 0 as nothing. Keeping returns the slot.
uint32_t aki_shelf_keep(aki_shelf *shelf, uint32_t slot);
void aki_shelf_drop(aki_shelf *shelf, uint32_t slot);
void aki_shelf_replace(aki_shelf *shelf, uint32_t *kept, uint32_t slot);

static inline const void *aki_shelf_object(const aki_shelf *shelf, uint32_t slot) {
    return slot != 0 ? ((const aki_shelved *)shelf->slots.records.items)[slot].object : NULL;
}

static inline const char *aki_shelf_chars(const aki_shelf *shelf, uint32_t slot) {
    const aki_text *text = aki_shelf_object(shelf, slot);
    return text != NULL ? text->chars : NULL;
}

void aki_shelf_sweep(aki_shelf *shelf);

// Gives up the reference to an object that has left the shelf: now, or at the next collection.
void aki_shelf_retire(aki_shelf *shelf, const void *object);
void aki_shelf_collect(aki_shelf *shelf);
