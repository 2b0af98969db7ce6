#include "world/world.h"

#include "kit/rig.h"
#include "play/model.h"

bool aki_check_not_in_hook(ak_world *world) {
    if (world != NULL &&
        atomic_load_explicit(&world->host.hooks_running, memory_order_relaxed) > 0) {
        aki_describe(aki_error(world), AK_ERROR_STATE,
                     "a pose hook cannot use its world, which is part way through a pose");
        return false;
    }
    return world != NULL;
}

bool aki_check_not_in_callback(ak_world *world, const char *call) {
    if (!aki_check_not_in_hook(world)) {
        return false;
    }
    if (world->depth > 0) {
        aki_describe(aki_error(world), AK_ERROR_STATE,
                     "cannot %s from inside a function that the world called", call);
    }
    return world->depth == 0;
}

bool aki_check_has_pose(ak_world *world, uint32_t model) {
    bool has_skeleton = aki_node_skeleton(&world->play, model) != NULL;
    if (!has_skeleton) {
        aki_describe(aki_error(world), AK_ERROR_STATE, "%.100s has no skeleton, so it has no pose",
                     aki_node_name(&world->host, model));
    }
    return has_skeleton;
}

static uint32_t require(ak_world *world, const char *what, uint64_t id, uint32_t slot) {
    if (!aki_check_not_in_hook(world)) {
        return 0;
    }
    if (slot == 0) {
        aki_describe(aki_error(world), AK_ERROR_DESTROYED, "the %s %s", what,
                     id == 0 ? "id is null" : "was destroyed");
    }
    return slot;
}

uint32_t aki_require_node(ak_world *world, const char *what, ak_node_id id) {
    return world != NULL ? require(world, what, id.bits, aki_node_find(&world->host, id)) : 0;
}

uint32_t aki_require_class(ak_world *world, ak_class node_class, ak_node_id id) {
    uint32_t node = aki_require_node(world, ak_class_name(node_class), id);
    if (node == 0 || aki_node_at(&world->host, node)->node_class == node_class) {
        return node;
    }
    aki_describe(aki_error(world), AK_ERROR_ARGUMENT, "%.100s is of class %s, not %s",
                 aki_node_name(&world->host, node),
                 ak_class_name(aki_node_at(&world->host, node)->node_class),
                 ak_class_name(node_class));
    return 0;
}

uint32_t aki_require_track(ak_world *world, ak_track_id id) {
    return world != NULL
               ? require(world, "track", id.bits, aki_pool_find(&world->play.tracks, id.bits))
               : 0;
}

uint32_t aki_require_kit(ak_world *world, ak_kit_id id) {
    return world != NULL ? require(world, "kit", id.bits, aki_kit_find(&world->kits, id)) : 0;
}

uint32_t aki_require_rig(ak_world *world, ak_rig_id id) {
    return world != NULL ? require(world, "rig", id.bits, aki_rig_find(&world->kits, id)) : 0;
}

uint32_t aki_live_kit(const ak_world *world, ak_kit_id id) {
    return world != NULL ? aki_kit_find(&world->kits, id) : 0;
}

uint32_t aki_live_rig(const ak_world *world, ak_rig_id id) {
    return world != NULL ? aki_rig_find(&world->kits, id) : 0;
}
