#include "world/world.h"

#include "base/memory.h"
#include "host/events.h"
#include "host/tree.h"

struct ak_snapshot {
    ak_allocator allocator;
    aki_object *world_identity;
    uint64_t injected_changes;
    aki_array blocks;  // the state, in units of `block` so that its size is not held to 32 bits
    aki_array objects; // retained: what each slot of the shelf held, or NULL
};

typedef struct block {
    char bytes[64];
} block;

static const void *shelved_or_null(const aki_shelf *shelf, uint32_t slot) {
    return aki_pool_generation(&shelf->slots, slot) != 0 ? aki_shelf_object(shelf, slot) : NULL;
}

static const void *held_or_null(const ak_snapshot *snapshot, uint32_t slot) {
    return slot < snapshot->objects.count ? ((const void **)snapshot->objects.items)[slot] : NULL;
}

typedef enum direction {
    TO_SNAPSHOT,
    TO_WORLD,
} direction;

// Moves the references of the side that is about to be overwritten. From frame to frame most slots
// hold the same object on both sides, and cost no atomic operation.
static void exchange_references(aki_shelf *shelf, const ak_snapshot *snapshot, direction to) {
    uint32_t slots = shelf->slots.records.count;
    for (uint32_t slot = 0; slot < slots || slot < snapshot->objects.count; slot++) {
        const void *in_world = shelved_or_null(shelf, slot);
        const void *in_snapshot = held_or_null(snapshot, slot);
        if (in_world != in_snapshot && to == TO_WORLD) {
            aki_retain(in_snapshot);
            aki_shelf_retire(shelf, in_world);
        } else if (in_world != in_snapshot) {
            aki_retain(in_world);
            aki_release(in_snapshot);
        }
    }
}

static bool reserve_total(aki_array *array, size_t total) {
    return total <= array->count || aki_array_reserve(array, total - array->count);
}

static bool save(ak_world *world, ak_snapshot *snapshot) {
    aki_shelf *shelf = &world->host.shelf;
    uint32_t slots = shelf->slots.records.count;
    aki_visitor measure = {.mode = AKI_MEASURE};
    aki_world_visit(world, &measure);
    size_t blocks = measure.size / sizeof(block) + 1;
    if (!reserve_total(&snapshot->blocks, blocks) || !reserve_total(&snapshot->objects, slots)) {
        return false;
    }

    exchange_references(shelf, snapshot, TO_SNAPSHOT);
    snapshot->objects.count = slots;
    for (uint32_t slot = 0; slot < slots; slot++) {
        ((const void **)snapshot->objects.items)[slot] = shelved_or_null(shelf, slot);
    }
    snapshot->blocks.count = (uint32_t)blocks;
    aki_world_visit(world, &(aki_visitor){.mode = AKI_SAVE, .bytes = snapshot->blocks.items});
    aki_release(snapshot->world_identity);
    snapshot->world_identity = aki_retain(world->identity);
    snapshot->injected_changes = world->kits.injected_changes;
    return true;
}

static ak_snapshot *create_snapshot(const ak_allocator *allocator) {
    ak_snapshot *snapshot = aki_allocate(allocator, sizeof *snapshot);
    if (snapshot != NULL) {
        *snapshot = (ak_snapshot){
            .allocator = *allocator,
            .blocks = AKI_ARRAY(block, &snapshot->allocator),
            .objects = AKI_ARRAY(const void *, &snapshot->allocator),
        };
    }
    return snapshot;
}

ak_status ak_world_snapshot(ak_world *world, ak_snapshot **snapshot) {
    if (!aki_check_not_in_callback(world, "take a snapshot") ||
        !aki_check_pointer(aki_error(world), "snapshot", snapshot)) {
        return aki_refusal(world);
    }
    ak_snapshot *target =
        *snapshot != NULL ? *snapshot : create_snapshot(&world->host.context.allocator);
    if (target != NULL && save(world, target)) {
        *snapshot = target;
        return AK_OK;
    }
    if (*snapshot == NULL) {
        ak_snapshot_destroy(target);
    }
    return AKI_HOST_OUT_OF_MEMORY(&world->host);
}

ak_status ak_world_restore(ak_world *world, const ak_snapshot *snapshot) {
    ak_error *error = aki_error(world);
    if (!aki_check_not_in_callback(world, "restore") ||
        !aki_check_pointer(error, "snapshot", snapshot)) {
        return aki_refusal(world);
    }
    if (snapshot->world_identity != world->identity) {
        return AKI_FAIL(error, AK_ERROR_ARGUMENT, "the snapshot is of another world");
    }
    if (snapshot->injected_changes != world->kits.injected_changes) {
        return AKI_FAIL(error, AK_ERROR_STATE,
                        "cannot restore: an injected track was loaded or destroyed since the "
                        "snapshot");
    }
    aki_events_clear(&world->host);
    exchange_references(&world->host.shelf, snapshot, TO_WORLD);
    aki_world_visit(world, &(aki_visitor){.mode = AKI_LOAD, .bytes = snapshot->blocks.items});
    world->play.sleeping_springs.count = 0;
    return AK_OK;
}

void ak_snapshot_destroy(ak_snapshot *snapshot) {
    if (snapshot == NULL) {
        return;
    }
    for (uint32_t slot = 0; slot < snapshot->objects.count; slot++) {
        aki_release(held_or_null(snapshot, slot));
    }
    aki_release(snapshot->world_identity);
    aki_array_free(&snapshot->blocks);
    aki_array_free(&snapshot->objects);
    ak_allocator allocator = snapshot->allocator;
    aki_free(&allocator, snapshot, sizeof *snapshot);
}

uint64_t ak_world_hash(const ak_world *world) {
    aki_visitor visitor = {.mode = AKI_HASH};
    if (world != NULL) {
        aki_world_visit((ak_world *)world, &visitor); // hashing only reads
    }
    return visitor.hash;
}
