#include "kit/handle.h"

#include "base/maths.h"
#include "host/events.h"
#include "kit/fades.h"
#include "kit/rig.h"
#include "play/influence.h"
#include "play/node_access.h"

static void emit(aki_kits *kits, uint32_t handle, ak_event_type type) {
    const aki_handle *record = aki_handle_at(kits, handle);
    const aki_text *name = aki_shelf_object(&kits->host->shelf, record->name);
    ak_event event = {
        .type = type,
        .node = aki_node_id(kits->host, aki_rig_at(kits, record->rig)->model),
        .rig = aki_rig_id(kits, record->rig),
        .name = name->chars,
        .weight = aki_influence_of(kits->play, record->node)->weight,
    };
    aki_emit(kits->host, (aki_event){.public = event, .owners = {name}});
}

size_t aki_handle_events(const aki_kits *kits, uint32_t handle) {
    const aki_handle *record = aki_handle_at(kits, handle);
    uint32_t helper = aki_weak_slot(kits->host, record->helper);
    size_t nodes = aki_tree_size(kits->host, record->node) +
                   (helper != 0 ? aki_tree_size(kits->host, helper) : 0);
    return nodes * AKI_EVENTS_PER_DESTROYED_NODE + 2;
}

void aki_handle_destroy(aki_kits *kits, uint32_t handle) {
    aki_host *host = kits->host;
    const aki_handle *record = aki_handle_at(kits, handle);
    aki_handle_cancel_fade(kits, handle);
    if (!aki_rig_at(kits, record->rig)->is_closing) {
        emit(kits, handle, AK_EVENT_HANDLE_RELEASED);
    }
    aki_disconnect(host, record->node, AKI_SIGNAL_DESTROYING, handle);
    if (!aki_node_at(host, record->node)->is_dying) {
        aki_tree_mark_dying(host, record->node);
    }
    uint32_t helper = aki_weak_slot(host, record->helper);
    if (helper != 0) {
        aki_tree_mark_dying(host, helper);
    }
    aki_shelf_drop(&host->shelf, record->name);
    aki_list_remove(aki_handle_chain(kits), &aki_rig_at(kits, record->rig)->handles, handle);
    aki_pool_remove(&kits->handles, handle);
}

void aki_handle_finish_fade(aki_kits *kits, uint32_t handle, bool by_fade) {
    const aki_handle *record = aki_handle_at(kits, handle);
    if (aki_influence_of(kits->play, record->node)->weight == 0) {
        aki_influence_enable(kits->play, record->node, false);
    }
    if (by_fade) {
        emit(kits, handle, AK_EVENT_HANDLE_FADED);
    }
    if (record->is_releasing) {
        aki_handle_destroy(kits, handle);
    }
}

void aki_handle_set_weight(aki_kits *kits, uint32_t handle, double weight, ak_time fade) {
    uint32_t node = aki_handle_at(kits, handle)->node;
    aki_influence *influence = aki_influence_of(kits->play, node);
    weight = aki_clamp01(weight);
    if (weight > 0) {
        aki_influence_enable(kits->play, node, true);
    }
    if (fade > 0) {
        aki_handle_start_fade(kits, handle, influence->weight, weight, fade);
        return;
    }
    aki_handle_snap_weight(kits, handle, weight);
    aki_handle_finish_fade(kits, handle, false);
}
