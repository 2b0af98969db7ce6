#include "world/world.h"

#include "base/memory.h"
#include "base/sized.h"
#include "host/node_properties.h"
#include "kit/bank.h"
#include "kit/handle.h"
#include "kit/layers.h"
#include "kit/rig.h"
#include "play/checks.h"
#include "play/control.h"

void ak_crowd_edit_init(ak_crowd_edit *edit, size_t size) {
    aki_sized_write(edit, size, &(ak_crowd_edit){0}, sizeof *edit);
}

enum {
    ROWS_AHEAD = 16
};

// The handles that the rows from `first` on name, or null ids. They are found a few at a time, so
// that the waits for what they lead to overlap.
static void find_handles(const ak_world *world, const ak_crowd_edit *edit, uint32_t first,
                         ak_handle_id handles[ROWS_AHEAD]) {
    const aki_kits *kits = &world->kits;
    uint32_t name = aki_shelf_find_text(&world->host.shelf, edit->name);
    for (uint32_t i = 0; i < ROWS_AHEAD; i++) {
        uint32_t rig = i < edit->rig_count - first ? aki_rig_find(kits, edit->rigs[first + i]) : 0;
        uint32_t slot = rig != 0 ? aki_rig_handle(kits, rig, name) : 0;
        handles[i] = (ak_handle_id){aki_pool_id(&kits->handles, slot)};
        if (slot != 0) {
            aki_prefetch(aki_node_at(&world->host, aki_handle_at(kits, slot)->node), 1);
        }
    }
}

static bool check_target(ak_world *world, uint32_t handle, const double *point) {
    bool valid = handle == 0 || aki_handle_check_has_target(&world->kits, handle);
    for (int i = 0; valid && i < 3; i++) {
        valid = aki_check_range(aki_error(world), "target", point[i], -AKI_MAX_COORDINATE,
                                AKI_MAX_COORDINATE);
    }
    return valid;
}

static bool check_row(ak_world *world, const ak_crowd_edit *edit, uint32_t row,
                      ak_handle_id handle) {
    ak_error *error = aki_error(world);
    aki_kits *kits = &world->kits;
    uint32_t rig = aki_require_rig(world, edit->rigs[row]);
    if (rig == 0) {
        return false;
    }
    switch (edit->setting) {
    case AK_CROWD_NUMBER:
    case AK_CROWD_BOOL:
        return aki_rig_has_parameter(kits, rig, edit->name, edit->key);
    case AK_CROWD_TRACK_WEIGHT:
        return aki_bank_require(kits, aki_rig_at(kits, rig)->kit, edit->name) != 0 &&
               aki_check_weight(error, edit->values[row]);
    case AK_CROWD_LAYER_WEIGHT:
        return aki_kit_require_layer(kits, aki_rig_at(kits, rig)->kit, edit->name) == AK_OK &&
               aki_check_layer_weight(error, edit->values[row]);
    case AK_CROWD_HANDLE_WEIGHT:
        return aki_check_handle_weight(error, edit->values[row]);
    case AK_CROWD_IK_TARGET:
        return check_target(world, (uint32_t)handle.bits, edit->values + 3 * row);
    }
    return false;
}

static ak_status blame_row(ak_world *world, uint32_t row) {
    ak_error cause = *aki_error(world);
    return AKI_HOST_FAIL(&world->host, cause.status, "rig %u: %s", row, cause.message);
}

static ak_status read_edit(ak_world *world, const ak_crowd_edit *given, ak_crowd_edit *edit) {
    ak_error *error = aki_error(world);
    *edit = (ak_crowd_edit){0};
    if (world == NULL || !aki_sized_read(error, "ak_crowd_edit", edit, sizeof *edit, given) ||
        !aki_check_range(error, "setting", edit->setting, AK_CROWD_NUMBER, AK_CROWD_IK_TARGET) ||
        !aki_check_text(error, "name", edit->name) || !aki_check_fade(error, edit->fade) ||
        (edit->setting <= AK_CROWD_BOOL && !aki_check_name(error, "key", edit->key)) ||
        (edit->rig_count > 0 && (!aki_check_pointer(error, "rigs", edit->rigs) ||
                                 !aki_check_pointer(error, "values", edit->values)))) {
        return aki_refusal(world);
    }
    ak_handle_id handles[ROWS_AHEAD] = {0};
    for (uint32_t row = 0; row < edit->rig_count; row++) {
        if (row % ROWS_AHEAD == 0 && edit->setting == AK_CROWD_IK_TARGET) {
            find_handles(world, edit, row, handles);
        }
        if (!check_row(world, edit, row, handles[row % ROWS_AHEAD])) {
            return blame_row(world, row);
        }
    }
    return AK_OK;
}

ak_status ak_crowd_check(ak_world *world, const ak_crowd_edit *edit) {
    ak_crowd_edit full;
    return read_edit(world, edit, &full);
}

static ak_status apply_to_track(ak_world *world, const ak_crowd_edit *edit, uint32_t rig,
                                double weight, uint32_t *applied) {
    aki_enter(world);
    uint32_t loaded = aki_rig_usable_entry(&world->kits, rig, edit->name);
    *applied += loaded != 0;
    return aki_leave(
        world,
        loaded != 0 ? aki_rig_adjust_weight(&world->kits, rig, loaded, weight, edit->fade) : AK_OK);
}

static ak_status apply_to_handle(ak_world *world, const ak_crowd_edit *edit, ak_handle_id handle,
                                 uint32_t row, uint32_t *applied) {
    if (aki_pool_find(&world->kits.handles, handle.bits) == 0) {
        return AK_OK;
    }
    ++*applied;
    if (edit->setting == AK_CROWD_HANDLE_WEIGHT) {
        return ak_handle_set_weight(world, handle, edit->values[row], edit->fade);
    }
    if (aki_handle_move_target(&world->kits, (uint32_t)handle.bits, edit->values + 3 * row)) {
        return AK_OK;
    }
    ak_value point = {.type = AK_VALUE_VECTOR, .count = 3, .vector = edit->values + 3 * row};
    return ak_handle_set_target(world, handle, &point);
}

static void prefetch_targets(const ak_world *world, const ak_handle_id handles[ROWS_AHEAD]) {
    for (uint32_t i = 0; i < ROWS_AHEAD; i++) {
        uint32_t slot = (uint32_t)handles[i].bits;
        if (slot == 0) {
            continue;
        }
        const aki_handle *handle = aki_handle_at(&world->kits, slot);
        const aki_node *node = aki_node_at(&world->host, handle->node);
        if (node->node_class == AK_CLASS_IK_CONTROL) {
            aki_prefetch(&aki_control_at(&world->play, node->payload)->smoothed, 1);
            aki_prefetch(&aki_control_at(&world->play, node->payload)->target, 1);
            aki_prefetch(aki_node_at(&world->host, handle->helper.slot), sizeof(aki_node));
        }
    }
}

static ak_status apply_row(ak_world *world, const ak_crowd_edit *edit, uint32_t row,
                           ak_handle_id handle, uint32_t *applied) {
    ak_rig_id id = edit->rigs[row];
    uint32_t rig = aki_rig_find(&world->kits, id);
    if (rig == 0) { // an earlier row's loader has destroyed it
        return AK_OK;
    }
    switch (edit->setting) {
    case AK_CROWD_NUMBER:
    case AK_CROWD_BOOL: {
        ak_value value = {.type = edit->setting == AK_CROWD_BOOL ? AK_VALUE_BOOL : AK_VALUE_NUMBER,
                          .number = edit->values[row]};
        ++*applied;
        return ak_rig_set_parameter(world, id, edit->name, edit->key, &value);
    }
    case AK_CROWD_TRACK_WEIGHT:
        return apply_to_track(world, edit, rig, edit->values[row], applied);
    case AK_CROWD_LAYER_WEIGHT:
        ++*applied;
        return ak_rig_set_layer_weight(world, id, edit->name, edit->values[row], edit->fade);
    default:
        return apply_to_handle(world, edit, handle, row, applied);
    }
}

ak_status ak_crowd_apply(ak_world *world, const ak_crowd_edit *edit, uint32_t *applied) {
    ak_crowd_edit full;
    uint32_t count = 0;
    ak_status status = read_edit(world, edit, &full);
    ak_handle_id handles[ROWS_AHEAD] = {0};
    for (uint32_t row = 0; status == AK_OK && row < full.rig_count; row++) {
        if (row % ROWS_AHEAD == 0 &&
            (full.setting == AK_CROWD_HANDLE_WEIGHT || full.setting == AK_CROWD_IK_TARGET)) {
            find_handles(world, &full, row, handles);
            prefetch_targets(world, handles);
        }
        uint32_t before = count;
        if (apply_row(world, &full, row, handles[row % ROWS_AHEAD], &count) != AK_OK) {
            count = before;
            status = blame_row(world, row);
        }
    }
    if (applied != NULL) {
        *applied = count;
    }
    return status;
}
