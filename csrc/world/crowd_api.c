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

#include <math.h>

void ak_crowd_edit_init(ak_crowd_edit *edit, size_t size) {
    aki_sized_write(edit, size, &(ak_crowd_edit){0}, sizeof *edit);
}

static bool check_target(ak_world *world, uint32_t rig, uint32_t name, const double *point) {
    const double most = AKI_MAX_COORDINATE;
    uint32_t handle =
        world->play.modifier_instances.live > 0 ? aki_rig_handle(&world->kits, rig, name) : 0;
    bool valid = handle == 0 || aki_handle_check_has_target(&world->kits, handle);
    for (int i = 0; valid && i < 3; i++) {
        valid = fabs(point[i]) <= most ||
                aki_check_range(aki_error(world), "target", point[i], -most, most);
    }
    return valid;
}

// `name` is the edit's, if it is on the shelf.
static bool check_row(ak_world *world, const ak_crowd_edit *edit, uint32_t row, uint32_t name) {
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
        return check_target(world, rig, name, edit->values + 3 * row);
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
    uint32_t name = aki_shelf_find_text(&world->host.shelf, edit->name);
    for (uint32_t row = 0; row < edit->rig_count; row++) {
        if (!check_row(world, edit, row, name)) {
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

static ak_status apply_to_handle(ak_world *world, const ak_crowd_edit *edit, uint32_t rig,
                                 uint32_t row, uint32_t *applied) {
    const aki_kits *kits = &world->kits;
    uint32_t slot = aki_rig_handle(kits, rig, aki_shelf_find_text(&world->host.shelf, edit->name));
    if (slot == 0) {
        return AK_OK;
    }
    ++*applied;
    ak_handle_id handle = {aki_pool_id(&kits->handles, slot)};
    if (edit->setting == AK_CROWD_HANDLE_WEIGHT) {
        return ak_handle_set_weight(world, handle, edit->values[row], edit->fade);
    }
    ak_value point = {.type = AK_VALUE_VECTOR, .count = 3, .vector = edit->values + 3 * row};
    return ak_handle_set_target(world, handle, &point);
}

enum {
    ROWS_AHEAD = 8
};

static void prefetch_target(const ak_world *world, uint32_t handle) {
    const aki_handle *record = aki_handle_at(&world->kits, handle);
    aki_prefetch(aki_node_at(&world->host, record->helper.slot), sizeof(aki_node));
    if (!aki_handle_spring_follows_helper(&world->kits, handle)) {
        aki_prefetch(&aki_control_at(&world->play, record->control)->target, 1);
        aki_prefetch(&aki_control_at(&world->play, record->control)->smoothed, 1);
    }
}

// Sets the targets from `first` on for as long as each only moves a helper, and returns how many
// rows that was. Handles are found a few rows early, so that the waits for their helpers overlap.
static uint32_t move_targets(ak_world *world, const ak_crowd_edit *edit, uint32_t first,
                             uint32_t *applied) {
    aki_kits *kits = &world->kits;
    uint32_t name = aki_shelf_find_text(&world->host.shelf, edit->name);
    uint32_t found[ROWS_AHEAD];
    for (size_t ahead = first; ahead < (size_t)edit->rig_count + ROWS_AHEAD; ahead++) {
        uint32_t *handle = &found[ahead % ROWS_AHEAD];
        if (ahead - first >= ROWS_AHEAD && *handle != 0) {
            size_t row = ahead - ROWS_AHEAD;
            if (!aki_handle_move_target(kits, *handle, edit->values + 3 * row)) {
                return (uint32_t)row - first;
            }
            ++*applied;
        }
        uint32_t rig = ahead < edit->rig_count ? aki_rig_find(kits, edit->rigs[ahead]) : 0;
        *handle = rig != 0 ? aki_rig_handle(kits, rig, name) : 0;
        if (*handle != 0) {
            prefetch_target(world, *handle);
        }
    }
    return edit->rig_count - first;
}

static ak_status apply_row(ak_world *world, const ak_crowd_edit *edit, uint32_t row,
                           uint32_t *applied) {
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
        return apply_to_handle(world, edit, rig, row, applied);
    }
}

ak_status ak_crowd_apply(ak_world *world, const ak_crowd_edit *edit, uint32_t *applied) {
    ak_crowd_edit full;
    uint32_t count = 0;
    ak_status status = read_edit(world, edit, &full);
    // Inside a callback, a handle's node may be destroyed without its having heard.
    bool may_move = status == AK_OK && full.setting == AK_CROWD_IK_TARGET && world->depth == 0;
    for (uint32_t row = 0; status == AK_OK && row < full.rig_count; row++) {
        row += may_move ? move_targets(world, &full, row, &count) : 0;
        uint32_t before = count;
        if (row < full.rig_count && apply_row(world, &full, row, &count) != AK_OK) {
            count = before;
            status = blame_row(world, row);
        }
    }
    if (applied != NULL) {
        *applied = count;
    }
    return status;
}
