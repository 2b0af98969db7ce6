#include "kit/kit.h"

#include "kit/bank.h"
#include "kit/handle.h"
#include "kit/layers.h"
#include "kit/loader.h"
#include "kit/queue.h"
#include "kit/rig.h"

void aki_kits_init(aki_kits *kits, aki_play *play) {
    aki_context *context = &play->host->context;
    *kits = (aki_kits){
        .host = play->host,
        .play = play,
        .kits = AKI_POOL(context, aki_kit),
        .registrations = AKI_POOL(context, aki_registration),
        .registration_index = AKI_MAP(&context->allocator),
        .seen_ids = AKI_MAP(&context->allocator),
        .rigs = AKI_POOL(context, aki_rig),
        .loaded = AKI_POOL_HASHED_UP_TO(context, aki_loaded, track),
        .queued = AKI_POOL(context, aki_queued),
        .handles = AKI_POOL_HASHED_UP_TO(context, aki_handle, control),
        .layer_registrations = AKI_POOL(context, aki_layer_registration),
        .native_loader = aki_native_loader(kits),
    };
}

void aki_kits_visit(aki_kits *kits, aki_visitor *visitor) {
    aki_visit_pool(visitor, &kits->kits);
    aki_visit_pool(visitor, &kits->registrations);
    aki_visit_map(visitor, &kits->registration_index);
    aki_visit_map(visitor, &kits->seen_ids);
    aki_visit_pool(visitor, &kits->rigs);
    aki_visit_pool(visitor, &kits->loaded);
    aki_visit_pool(visitor, &kits->queued);
    aki_visit_pool(visitor, &kits->handles);
    aki_visit_pool(visitor, &kits->layer_registrations);
    aki_visit_bytes(visitor, &kits->fade_count, sizeof kits->fade_count);
}

// Rigs listen to models, and handles to their own nodes.
void aki_kits_on_signal(aki_kits *kits, const aki_connection *fired) {
    if (aki_node_at(kits->host, fired->node)->node_class == AK_CLASS_MODEL) {
        aki_rig_on_signal(kits, fired->listener, fired->signal);
    } else {
        aki_handle_destroy(kits, fired->listener);
    }
}

ak_status aki_kit_create(aki_kits *kits, const ak_kit_def *def, uint32_t *kit) {
    uint32_t loader = 0;
    if (def->loader != NULL) {
        loader = aki_shelve_loader(kits->host, def->loader);
        if (loader == 0) {
            return kits->host->context.error.status;
        }
    }
    if (!aki_pool_reserve(&kits->kits, 1)) {
        return AKI_HOST_OUT_OF_MEMORY(kits->host);
    }
    *kit = aki_pool_add(&kits->kits);
    aki_kit_at(kits, *kit)->loader = aki_shelf_keep(&kits->host->shelf, loader);
    aki_kit_at(kits, *kit)->skip_loop = def->skip_loop;
    aki_kit_at(kits, *kit)->smooth_fades = def->smooth_fades;
    return AK_OK;
}

size_t aki_kit_teardown_events(const aki_kits *kits, uint32_t kit) {
    size_t events = 0;
    AKI_EACH_IN_LIST (registration, aki_bank_chain(kits), aki_kit_at(kits, kit)->bank) {
        events += AKI_EVENTS_PER_DESTROYED_NODE;
    }
    AKI_EACH_IN_LIST (rig, aki_rig_chain(kits), aki_kit_at(kits, kit)->rigs) {
        events += aki_rig_teardown_events(kits, rig);
    }
    return events;
}

void aki_kit_destroy(aki_kits *kits, uint32_t kit) {
    aki_kit_at(kits, kit)->is_closing = true;
    while (aki_kit_at(kits, kit)->rigs != 0) {
        aki_rig_destroy(kits, aki_kit_at(kits, kit)->rigs);
    }
    aki_bank_clear(kits, kit);
    aki_kit_clear_layers(kits, kit);
    aki_shelf_drop(&kits->host->shelf, aki_kit_at(kits, kit)->loader);
    aki_pool_remove(&kits->kits, kit);
}
