// A handle owns an IKControl or a Modifier, and the helper Part that its target may ride on.
#pragma once

#include "animkit/ik.h"
#include "base/fade.h"
#include "host/tree.h"
#include "kit/rig.h"
#include "play/control.h"

// What the names of its nodes begin with.
#define AKI_CONTROL_PREFIX "CKIK_"
#define AKI_HELPER_PREFIX "CKIKTarget_"

AKI_STATE_BEGIN
typedef struct aki_handle {
    aki_link on_rig;
    aki_link fading; // set while it has a fade
    aki_fade fade;
    double full_share; // its control's, as the fade began
    uint32_t rig;
    uint32_t name;
    uint32_t node; // the handle goes when this does
    uint32_t is_releasing;
    aki_weak_node helper;

    uint32_t control; // its node's record, or 0 for a Modifier; not hashed
    uint32_t unused;
} aki_handle;
AKI_STATE_END

static inline aki_handle *aki_handle_at(const aki_kits *kits, uint32_t handle) {
    return (aki_handle *)kits->handles.records.items + handle;
}

static inline aki_chain aki_handle_chain(const aki_kits *kits) {
    return AKI_CHAIN(&kits->handles, aki_handle, on_rig);
}

// The one with that shelved name, or 0.
static inline uint32_t aki_rig_handle(const aki_kits *kits, uint32_t rig, uint32_t name) {
    AKI_EACH_IN_LIST (handle, aki_handle_chain(kits), aki_rig_at(kits, rig)->handles) {
        if (aki_handle_at(kits, handle)->name == name) {
            return handle;
        }
    }
    return 0;
}

// When it does, a new point can be set without reading the control.
static inline bool aki_handle_spring_follows_helper(const aki_kits *kits, uint32_t handle) {
    const aki_handle *record = aki_handle_at(kits, handle);
    return aki_same_node(aki_spring_waits_on(kits->play, record->control), record->helper);
}

// Declaring (declare.c) ---------------------------------------------------------------------------

ak_status aki_rig_ik(aki_kits *kits, uint32_t rig, const ak_ik_def *def, uint32_t *handle);
ak_status aki_rig_modify(aki_kits *kits, uint32_t rig, const ak_modify_def *def, uint32_t *handle);
bool aki_handle_check_has_target(aki_kits *kits, uint32_t handle);
ak_status aki_handle_set_target(aki_kits *kits, uint32_t handle, const ak_value *target);

// Sets a target that is within bounds, if all it takes is to move the helper, as on most frames.
// Nothing then needs settling.
bool aki_handle_move_target(aki_kits *kits, uint32_t handle, const double point[3]);

// Weights and cleanup (handle.c) ------------------------------------------------------------------

// The most events that ending its fade and destroying it can emit.
size_t aki_handle_events(const aki_kits *kits, uint32_t handle);

// These need those events and a timer reserved.
void aki_handle_set_weight(aki_kits *kits, uint32_t handle, double weight, ak_time fade);
void aki_handle_destroy(aki_kits *kits, uint32_t handle);

// What follows when its weight has arrived.
void aki_handle_finish_fade(aki_kits *kits, uint32_t handle, bool by_fade);
