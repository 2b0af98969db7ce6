#include "world/world.h"

#include "base/sized.h"
#include "kit/queue.h"
#include "kit/rig.h"
#include "play/checks.h"

ak_status ak_kit_attach_rig(ak_world *world, ak_kit_id kit, ak_node_id model, ak_rig_id *rig) {
    return world != NULL ? ak_kit_attach_rig_as(world, kit, model, world->host.role, rig)
                         : aki_refusal(world);
}

ak_status ak_kit_attach_rig_as(ak_world *world, ak_kit_id kit, ak_node_id model, ak_role role,
                               ak_rig_id *rig) {
    uint32_t slot = aki_require_kit(world, kit);
    uint32_t node = slot != 0 ? aki_require_class(world, AK_CLASS_MODEL, model) : 0;
    if (node == 0 || !aki_check_pointer(aki_error(world), "rig", rig) ||
        !aki_check_range(aki_error(world), "role", role, AK_ROLE_SERVER, AK_ROLE_CLIENT)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    uint32_t attached = 0;
    ak_status status = aki_rig_attach(&world->kits, slot, node, role, &attached);
    *rig = aki_rig_id(&world->kits, attached);
    return aki_leave(world, status);
}

uint32_t ak_kit_rigs(const ak_world *world, ak_kit_id kit, ak_rig_id *rigs, uint32_t capacity) {
    uint32_t slot = aki_live_kit(world, kit);
    uint32_t count = 0;
    if (slot == 0) {
        return 0;
    }
    AKI_EACH_IN_LIST (rig, aki_rig_chain(&world->kits), aki_kit_at(&world->kits, slot)->rigs) {
        AKI_LIST_ITEM(rigs, capacity, count, aki_rig_id(&world->kits, rig));
    }
    return count;
}

static void destroy_rig(ak_world *world, uint64_t id) {
    uint32_t rig = aki_live_rig(world, (ak_rig_id){id});
    if (rig != 0) {
        aki_rig_destroy(&world->kits, rig);
    }
}

ak_status ak_rig_destroy(ak_world *world, ak_rig_id rig) {
    uint32_t slot = aki_live_rig(world, rig);
    if (slot == 0) {
        return world != NULL ? AK_OK : AK_ERROR_ARGUMENT;
    }
    return aki_destroy_when_safe(world, destroy_rig, rig.bits,
                                 aki_rig_teardown_events(&world->kits, slot));
}

bool ak_rig_is_alive(const ak_world *world, ak_rig_id rig) {
    return aki_live_rig(world, rig) != 0;
}

// Playing -----------------------------------------------------------------------------------------

void ak_play_options_init(ak_play_options *options, size_t size) {
    aki_sized_write(options, size, &(ak_play_options){.weight = 1}, sizeof *options);
}

static bool read_play_options(ak_error *error, const ak_play_options *given,
                              ak_play_options *full) {
    ak_play_options_init(full, sizeof *full);
    return (given == NULL || aki_sized_read(error, "ak_play_options", full, sizeof *full, given)) &&
           (!full->has_fade || aki_check_fade(error, full->fade)) &&
           (!full->has_speed || aki_check_speed(error, full->speed)) &&
           (!full->has_blend ||
            aki_check_range(error, "blend", full->blend, AK_CROSSFADE, AK_INERTIAL)) &&
           aki_check_weight(error, full->weight);
}

ak_status ak_rig_play(ak_world *world, ak_rig_id rig, const char *name,
                      const ak_play_options *options, ak_track_id *track) {
    ak_error *error = aki_error(world);
    ak_play_options full;
    uint32_t slot = aki_require_rig(world, rig);
    if (slot == 0 || !aki_check_text(error, "name", name) ||
        !read_play_options(error, options, &full)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    ak_track_id played = {0};
    ak_status status = aki_rig_play(&world->kits, slot, name, &full, &played);
    if (track != NULL) {
        *track = played;
    }
    return aki_leave(world, status);
}

static ak_status stop(ak_world *world, ak_rig_id rig, const char *name, ak_time fade) {
    if (!aki_check_not_in_hook(world) || !aki_check_fade(aki_error(world), fade)) {
        return aki_refusal(world);
    }
    uint32_t slot = aki_live_rig(world, rig);
    aki_enter(world);
    return aki_leave(world, slot != 0 ? aki_rig_stop(&world->kits, slot, name, fade) : AK_OK);
}

ak_status ak_rig_stop(ak_world *world, ak_rig_id rig, const char *name, ak_time fade) {
    return aki_check_text(aki_error(world), "name", name) ? stop(world, rig, name, fade)
                                                          : aki_refusal(world);
}

ak_status ak_rig_stop_all(ak_world *world, ak_rig_id rig, ak_time fade) {
    return stop(world, rig, NULL, fade);
}

ak_status ak_rig_set_speed(ak_world *world, ak_rig_id rig, const char *name, double speed) {
    ak_error *error = aki_error(world);
    if (world == NULL || !aki_check_text(error, "name", name) || !aki_check_speed(error, speed)) {
        return aki_refusal(world);
    }
    uint32_t slot = aki_live_rig(world, rig);
    aki_enter(world);
    return aki_leave(world, slot != 0 ? aki_rig_set_speed(&world->kits, slot, name, speed) : AK_OK);
}

ak_status ak_rig_set_parameter(ak_world *world, ak_rig_id rig, const char *name, const char *key,
                               const ak_value *value) {
    ak_error *error = aki_error(world);
    uint32_t slot = aki_require_rig(world, rig);
    if (slot == 0 || !aki_check_text(error, "name", name) || !aki_check_name(error, "key", key)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    return aki_leave(world, aki_rig_set_parameter(&world->kits, slot, name, key, value));
}

ak_status ak_rig_set_lod(ak_world *world, ak_rig_id rig, bool prefer_lod) {
    uint32_t slot = aki_require_rig(world, rig);
    if (slot == 0) {
        return aki_refusal(world);
    }
    aki_enter(world);
    return aki_leave(world, aki_rig_set_lod(&world->kits, slot, prefer_lod));
}

ak_status ak_rig_report_marker(ak_world *world, ak_rig_id rig, const char *name, const char *marker,
                               const char *value) {
    ak_error *error = aki_error(world);
    value = value != NULL ? value : "";
    uint32_t slot = aki_require_rig(world, rig);
    if (slot == 0 || !aki_check_text(error, "name", name) ||
        !aki_check_text(error, "marker", marker) || !aki_check_text(error, "value", value)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    return aki_leave(world, aki_rig_report_marker(&world->kits, slot, name, marker, value));
}

// Looking inside ----------------------------------------------------------------------------------

ak_status ak_rig_read(ak_world *world, ak_rig_id rig, ak_rig_info *info, size_t size) {
    uint32_t slot = aki_require_rig(world, rig);
    if (slot == 0 || !aki_check_pointer(aki_error(world), "info", info)) {
        return aki_refusal(world);
    }
    const aki_host *host = &world->host;
    const aki_rig *record = aki_rig_at(&world->kits, slot);
    ak_rig_info ours = {
        .kit = {aki_pool_id(&world->kits.kits, record->kit)},
        .model = aki_node_id(host, record->model),
        .animator = aki_node_id(host, aki_weak_slot(host, record->animator)),
        .awaits_animator = record->animator_wait != 0,
    };
    aki_sized_write(info, size, &ours, sizeof ours);
    return AK_OK;
}

// This and the next enter the world because they may call an injected track's functions.
ak_track_id ak_rig_track(ak_world *world, ak_rig_id rig, const char *name) {
    uint32_t slot = aki_live_rig(world, rig);
    if (slot == 0 || name == NULL) {
        return (ak_track_id){0};
    }
    aki_enter(world);
    uint32_t loaded = aki_rig_usable_entry(&world->kits, slot, name);
    ak_track_id track = loaded != 0 ? aki_loaded_at(&world->kits, loaded)->track : (ak_track_id){0};
    aki_leave(world, AK_OK);
    return track;
}

const char *ak_rig_group_holder(ak_world *world, ak_rig_id rig, const char *group) {
    uint32_t slot = aki_live_rig(world, rig);
    if (slot == 0 || group == NULL) {
        return NULL;
    }
    aki_enter(world);
    const char *holder = aki_rig_group_holder(&world->kits, slot, group);
    aki_leave(world, AK_OK);
    return ak_rig_is_alive(world, rig) ? holder : NULL;
}

uint32_t ak_rig_loaded(const ak_world *world, ak_rig_id rig, const char **names,
                       uint32_t capacity) {
    uint32_t slot = aki_live_rig(world, rig);
    uint32_t count = 0;
    if (slot == 0) {
        return 0;
    }
    const aki_kits *kits = &world->kits;
    AKI_EACH_IN_LIST (loaded, aki_loaded_chain(kits), aki_rig_at(kits, slot)->loaded) {
        AKI_LIST_ITEM(names, capacity, count, aki_loaded_config(kits, loaded)->def.name);
    }
    return count;
}

uint32_t ak_rig_queued(const ak_world *world, ak_rig_id rig, ak_queued_call *calls,
                       uint32_t capacity) {
    uint32_t slot = aki_live_rig(world, rig);
    uint32_t count = 0;
    if (slot == 0) {
        return 0;
    }
    const aki_kits *kits = &world->kits;
    AKI_EACH_IN_LIST (call, aki_queue_chain(kits), aki_rig_at(kits, slot)->queue) {
        ak_queued_call listed = {
            .name = aki_shelf_chars(&world->host.shelf, aki_queued_at(kits, call)->name),
            .key = aki_shelf_chars(&world->host.shelf, aki_queued_at(kits, call)->key),
        };
        AKI_LIST_ITEM(calls, capacity, count, listed);
    }
    return count;
}
