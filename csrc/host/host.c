#include "host/host.h"

#include "host/node_properties.h"
#include "host/scheduler.h"
#include "host/signals.h"
#include "host/tree.h"
#include "host/values.h"

bool aki_host_init(aki_host *host, ak_role role) {
    aki_context *context = &host->context;
    host->role = role;
    host->shelf = aki_shelf_make(context);
    host->nodes = AKI_POOL(context, aki_node);
    host->user_data = AKI_ARRAY(uint64_t, &context->allocator);
    host->properties = AKI_POOL(context, aki_named_value);
    host->connections = AKI_POOL(context, aki_connection);
    host->timers = AKI_POOL_HASHED_UP_TO(context, aki_timer, position);
    host->timer_heap = AKI_ARRAY(aki_armed_timer, &context->allocator);
    host->events = AKI_ARRAY(aki_event, &context->allocator);

    uint32_t storage_name = aki_shelve_text(&host->shelf, "Storage");
    if (storage_name == 0 || !aki_pool_reserve(&host->nodes, 2)) {
        return false;
    }
    aki_node_add(host, AK_CLASS_WORKSPACE, 0, 0);
    aki_node_add(host, AK_CLASS_FOLDER, storage_name, 0);
    return aki_keep_class_property_names(host);
}

void aki_host_visit(aki_host *host, aki_visitor *visitor) {
    aki_shelf_visit(&host->shelf, visitor);
    aki_visit_bytes(visitor, &host->now, sizeof host->now);
    aki_visit_bytes(visitor, &host->role, sizeof host->role);
    aki_visit_bytes(visitor, &host->last_serial, sizeof host->last_serial);
    aki_visit_pool(visitor, &host->nodes);
    aki_visit_index(visitor, &host->user_data); // not hashed, since it may hold addresses
    aki_visit_pool(visitor, &host->properties);
    aki_visit_pool(visitor, &host->connections);
    aki_visit_pool(visitor, &host->timers);
    aki_visit_index(visitor, &host->timer_heap);
    aki_visit_bytes(visitor, &host->job_count, sizeof host->job_count);
    if (visitor->mode != AKI_HASH) { // it follows from the tracks
        aki_visit_bytes(visitor, &host->closings_owed, sizeof host->closings_owed);
    }
}

static uint32_t hand_over(aki_host *host, const void *object, uint32_t slot) {
    aki_release(object);
    if (slot == 0) {
        (void)AKI_HOST_OUT_OF_MEMORY(host);
    }
    return slot;
}

uint32_t aki_shelve_new(aki_host *host, const void *object) {
    return hand_over(host, object, object != NULL ? aki_shelve(&host->shelf, object) : 0);
}

uint32_t aki_shelve_new_under(aki_host *host, aki_shelf_kind kind, uint64_t hash,
                              const void *object) {
    return hand_over(host, object,
                     object != NULL ? aki_shelf_add(&host->shelf, kind, hash, object) : 0);
}
