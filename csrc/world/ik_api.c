#include "world/world.h"

#include "base/sized.h"
#include "host/events.h"
#include "host/scheduler.h"
#include "kit/fades.h"
#include "kit/handle.h"
#include "kit/rig.h"
#include "kit/stepper.h"
#include "play/checks.h"
#include "play/evaluate.h"
#include "play/influence.h"

#include <math.h>

// One whose node has just been destroyed, inside a callback, has yet to hear of it.
static uint32_t find_handle(const ak_world *world, ak_handle_id id) {
    uint32_t handle = world != NULL ? aki_pool_find(&world->kits.handles, id.bits) : 0;
    return handle != 0 &&
                   !aki_node_at(&world->host, aki_handle_at(&world->kits, handle)->node)->is_dying
               ? handle
               : 0;
}

static ak_handle_id handle_id(const ak_world *world, uint32_t handle) {
    return (ak_handle_id){aki_pool_id(&world->kits.handles, handle)};
}

// Declaring ---------------------------------------------------------------------------------------

static ak_status leave_with_handle(ak_world *world, ak_status status, uint32_t made,
                                   ak_handle_id *id) {
    if (id != NULL) {
        *id = handle_id(world, made);
    }
    return aki_leave(world, status);
}

void ak_ik_def_init(ak_ik_def *def, size_t size) {
    ak_ik_def defaults = {.type = AK_IK_LOOK_AT, .weight = 1, .fade_in = AK_DEFAULT_HANDLE_FADE_IN};
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

ak_status ak_rig_ik(ak_world *world, ak_rig_id rig, const ak_ik_def *def, ak_handle_id *handle) {
    ak_error *error = aki_error(world);
    ak_ik_def full;
    ak_ik_def_init(&full, sizeof full);
    uint32_t slot = aki_require_rig(world, rig);
    if (slot == 0 || !aki_sized_read(error, "ak_ik_def", &full, sizeof full, def) ||
        !aki_check_name(error, "name", full.name) || !aki_check_handle_weight(error, full.weight) ||
        !aki_check_range(error, "type", full.type, AK_IK_TRANSFORM, AK_IK_LOOK_AT) ||
        !aki_check_duration(error, "fade_in", full.fade_in) ||
        (full.property_count > 0 && !aki_check_pointer(error, "properties", full.properties))) {
        return aki_refusal(world);
    }
    aki_enter(world);
    uint32_t made = 0;
    ak_status status = aki_rig_ik(&world->kits, slot, &full, &made);
    return leave_with_handle(world, status, made, handle);
}

void ak_modify_def_init(ak_modify_def *def, size_t size) {
    ak_modify_def defaults = {.weight = 1, .fade_in = AK_DEFAULT_HANDLE_FADE_IN};
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

ak_status ak_rig_modify(ak_world *world, ak_rig_id rig, const ak_modify_def *def,
                        ak_handle_id *handle) {
    ak_error *error = aki_error(world);
    ak_modify_def full;
    ak_modify_def_init(&full, sizeof full);
    uint32_t slot = aki_require_rig(world, rig);
    if (slot == 0 || !aki_sized_read(error, "ak_modify_def", &full, sizeof full, def) ||
        !aki_check_name(error, "name", full.name) || !aki_check_handle_weight(error, full.weight) ||
        !aki_check_pointer(error, "modifier", full.modifier) ||
        (full.mask_count > 0 && !aki_check_pointer(error, "mask", full.mask)) ||
        !aki_check_duration(error, "fade_in", full.fade_in)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    uint32_t made = 0;
    ak_status status = aki_rig_modify(&world->kits, slot, &full, &made);
    return leave_with_handle(world, status, made, handle);
}

// Handles -----------------------------------------------------------------------------------------

static ak_status fade_to(ak_world *world, ak_handle_id handle, double weight, ak_time fade,
                         bool release) {
    ak_error *error = aki_error(world);
    if (world == NULL || !aki_check_handle_weight(error, weight) || !aki_check_fade(error, fade)) {
        return aki_refusal(world);
    }
    uint32_t slot = find_handle(world, handle);
    if (slot == 0) {
        return AK_OK;
    }
    if (!aki_events_reserve(&world->host, aki_handle_events(&world->kits, slot)) ||
        !aki_timers_reserve(&world->host, 1)) {
        return AKI_OUT_OF_MEMORY(error);
    }
    aki_enter(world);
    aki_handle_at(&world->kits, slot)->is_releasing |= release;
    aki_handle_set_weight(&world->kits, slot, weight, fade);
    return aki_leave(world, AK_OK);
}

ak_status ak_handle_set_weight(ak_world *world, ak_handle_id handle, double weight, ak_time fade) {
    return fade_to(world, handle, weight, fade, false);
}

ak_status ak_handle_release(ak_world *world, ak_handle_id handle, ak_time fade) {
    return fade_to(world, handle, 0, fade, true);
}

ak_status ak_handle_set_target(ak_world *world, ak_handle_id handle, const ak_value *target) {
    uint32_t slot = find_handle(world, handle);
    if (slot == 0) {
        return world != NULL ? AK_OK : AK_ERROR_ARGUMENT;
    }
    aki_enter(world);
    return aki_leave(world, aki_handle_set_target(&world->kits, slot, target));
}

bool ak_handle_is_alive(const ak_world *world, ak_handle_id handle) {
    return find_handle(world, handle) != 0;
}

ak_status ak_handle_read(ak_world *world, ak_handle_id handle, ak_handle_info *info, size_t size) {
    if (world == NULL || !aki_check_pointer(aki_error(world), "info", info)) {
        return aki_refusal(world);
    }
    uint32_t slot = find_handle(world, handle);
    if (slot == 0) {
        return AKI_FAIL(aki_error(world), AK_ERROR_DESTROYED, "the handle was released");
    }
    const aki_host *host = &world->host;
    const aki_handle *record = aki_handle_at(&world->kits, slot);
    bool is_fading = record->fading.previous != 0;
    ak_handle_info ours = {
        .name = aki_shelf_chars(&host->shelf, record->name),
        .model = aki_node_id(host, aki_rig_at(&world->kits, record->rig)->model),
        .node = aki_node_id(host, record->node),
        .helper = aki_node_id(host, aki_weak_slot(host, record->helper)),
        .weight_target =
            is_fading ? record->fade.to : aki_influence_of(&world->play, record->node)->weight,
        .is_fading = is_fading,
        .is_releasing = record->is_releasing,
        .fade_left = aki_handle_fade_left(&world->kits, slot),
    };
    aki_sized_write(info, size, &ours, sizeof ours);
    return AK_OK;
}

uint32_t ak_rig_handles(const ak_world *world, ak_rig_id rig, ak_handle_id *handles,
                        uint32_t capacity) {
    uint32_t slot = aki_live_rig(world, rig);
    uint32_t count = 0;
    if (slot == 0) {
        return 0;
    }
    const aki_kits *kits = &world->kits;
    AKI_EACH_IN_LIST (handle, aki_handle_chain(kits), aki_rig_at(kits, slot)->handles) {
        AKI_LIST_ITEM(handles, capacity, count, handle_id(world, handle));
    }
    return count;
}

static ak_handle_sample sample_handle(ak_world *world, uint32_t handle) {
    uint32_t node = aki_handle_at(&world->kits, handle)->node;
    const aki_influence *influence = aki_influence_of(&world->play, node);
    const aki_node *record = aki_node_at(&world->host, node);
    bool is_control = record->node_class == AK_CLASS_IK_CONTROL;
    aki_control_outcome outcome = {is_control ? NAN : 0, {NAN, NAN, NAN}, -1, -1, false};
    if (is_control && aki_workspace_reserve(&world->play, &world->play.for_poses)) {
        outcome = aki_measure_control(&world->play, &world->play.for_poses, record->payload);
    }
    ak_handle_sample sample = {
        .handle = handle_id(world, handle),
        .weight = influence->weight,
        .enabled = influence->enabled,
        .error = outcome.error,
        .chain_root = outcome.root,
        .end_effector = outcome.effector,
    };
    aki_vec_to(outcome.target, sample.target);
    return sample;
}

uint32_t ak_world_handles(ak_world *world, ak_handle_sample *samples, uint32_t capacity) {
    uint32_t count = 0;
    if (world == NULL) {
        return 0;
    }
    AKI_EACH_SLOT (handle, &world->kits.handles) {
        AKI_LIST_ITEM(samples, capacity, count, sample_handle(world, handle));
    }
    return count;
}

// The fade stepper --------------------------------------------------------------------------------

ak_job_id ak_kit_loop(const ak_world *world, ak_kit_id kit) {
    uint32_t slot = aki_live_kit(world, kit);
    return (ak_job_id){
        slot != 0 ? aki_pool_id(&world->host.timers, aki_kit_at(&world->kits, slot)->stepper) : 0};
}

bool ak_job_is_alive(const ak_world *world, ak_job_id job) {
    return world != NULL && aki_pool_find(&world->host.timers, job.bits) != 0;
}

ak_status ak_kit_step_fades(ak_world *world, ak_kit_id kit, ak_time dt) {
    uint32_t slot = aki_require_kit(world, kit);
    if (slot == 0 || !aki_check_not_in_callback(world, "step") ||
        !aki_check_duration(aki_error(world), "dt", dt)) {
        return aki_refusal(world);
    }
    if (!aki_events_reserve(&world->host, aki_stepper_events(&world->kits, slot))) {
        return AKI_HOST_OUT_OF_MEMORY(&world->host);
    }
    aki_enter(world);
    aki_stepper_advance(&world->kits, slot, dt);
    return aki_leave(world, AK_OK);
}
