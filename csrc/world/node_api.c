#include "world/world.h"

#include "base/sized.h"
#include "host/user_data.h"
#include "play/control_chain.h"
#include "play/model.h"
#include "play/node_access.h"

#include <string.h>

static uint32_t find_node(const ak_world *world, ak_node_id id) {
    return world != NULL ? aki_node_find(&world->host, id) : 0;
}

// The Workspace and the storage are the game itself.
static uint32_t require_ordinary_node(ak_world *world, ak_node_id id, const char *action) {
    uint32_t node = aki_require_node(world, "node", id);
    if (node == AKI_WORKSPACE || node == AKI_STORAGE) {
        aki_describe(aki_error(world), AK_ERROR_ARGUMENT, "%.100s cannot be %s",
                     aki_node_name(&world->host, node), action);
        return 0;
    }
    return node;
}

static bool check_parent(ak_world *world, ak_node_id parent) {
    return parent.bits == 0 || aki_require_node(world, "parent", parent) != 0;
}

ak_node_id ak_world_workspace(const ak_world *world) {
    return world != NULL ? aki_node_id(&world->host, AKI_WORKSPACE) : (ak_node_id){0};
}

ak_node_id ak_world_storage(const ak_world *world) {
    return world != NULL ? aki_node_id(&world->host, AKI_STORAGE) : (ak_node_id){0};
}

// Making and destroying ---------------------------------------------------------------------------

static ak_status leave_with_node(ak_world *world, ak_status status, uint32_t made, ak_node_id *id) {
    if (id != NULL) {
        *id = aki_node_id(&world->host, made);
    }
    return aki_leave(world, status);
}

ak_status ak_node_create(ak_world *world, ak_class node_class, const char *name, ak_node_id parent,
                         ak_node_id *node) {
    if (!aki_check_not_in_hook(world) || !check_parent(world, parent) ||
        (name != NULL && !aki_check_text(aki_error(world), "name", name))) {
        return aki_refusal(world);
    }
    if (ak_class_name(node_class) == NULL) {
        return AKI_FAIL(aki_error(world), AK_ERROR_ARGUMENT, "%d is no class", (int)node_class);
    }
    if (node_class == AK_CLASS_WORKSPACE) {
        return AKI_FAIL(aki_error(world), AK_ERROR_ARGUMENT, "a world has only one Workspace");
    }
    if (node_class == AK_CLASS_MODIFIER) {
        return AKI_FAIL(aki_error(world), AK_ERROR_ARGUMENT, "only a rig can make a Modifier");
    }
    aki_enter(world);
    uint32_t made = 0;
    ak_status status =
        aki_create_node(&world->play, node_class, name, find_node(world, parent), &made);
    return leave_with_node(world, status, made, node);
}

void ak_model_def_init(ak_model_def *def, size_t size) {
    ak_model_def defaults = {
        .name = "Model",
        .controller = AK_CLASS_HUMANOID,
        .animator = true,
        .in_workspace = true,
    };
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

ak_status ak_world_spawn(ak_world *world, const ak_model_def *def, ak_node_id *model) {
    ak_error *error = aki_error(world);
    ak_model_def full;
    ak_model_def_init(&full, sizeof full);
    if (!aki_check_not_in_hook(world) ||
        !aki_sized_read(error, "ak_model_def", &full, sizeof full, def) ||
        !aki_check_text(error, "name", full.name)) {
        return aki_refusal(world);
    }
    if (full.controller != AK_CLASS_NONE && full.controller != AK_CLASS_HUMANOID &&
        full.controller != AK_CLASS_ANIMATION_CONTROLLER) {
        return AKI_FAIL(error, AK_ERROR_ARGUMENT,
                        "a controller is a Humanoid, an AnimationController or none");
    }
    aki_enter(world);
    uint32_t made = 0;
    ak_status status = aki_spawn(&world->play, &full, &made);
    return leave_with_node(world, status, made, model);
}

ak_status ak_node_clone(ak_world *world, ak_node_id node, ak_node_id *clone) {
    uint32_t original = require_ordinary_node(world, node, "cloned");
    if (original == 0) {
        return aki_refusal(world);
    }
    aki_enter(world);
    uint32_t made = 0;
    ak_status status = aki_clone(&world->play, original, &made);
    return leave_with_node(world, status, made, clone);
}

static void destroy_node(ak_world *world, uint64_t id) {
    uint32_t node = find_node(world, (ak_node_id){id});
    if (node != 0) {
        aki_tree_mark_dying(&world->host, node);
    }
}

ak_status ak_node_destroy(ak_world *world, ak_node_id node) {
    if (world != NULL && !ak_node_is_alive(world, node)) {
        return AK_OK;
    }
    uint32_t root = require_ordinary_node(world, node, "destroyed");
    if (root == 0) {
        return aki_refusal(world);
    }
    size_t events = aki_tree_size(&world->host, root) * AKI_EVENTS_PER_DESTROYED_NODE;
    return aki_destroy_when_safe(world, destroy_node, node.bits, events);
}

// Reading -----------------------------------------------------------------------------------------

bool ak_node_is_alive(const ak_world *world, ak_node_id node) {
    return find_node(world, node) != 0;
}

ak_status ak_node_read(ak_world *world, ak_node_id node, ak_node_info *info, size_t size) {
    // A live node is read in a pose hook too, where a binding has to wrap the hook's model.
    uint32_t slot = find_node(world, node);
    if ((slot == 0 && aki_require_node(world, "node", node) == 0) ||
        !aki_check_pointer(aki_error(world), "info", info)) {
        return aki_refusal(world);
    }
    const aki_host *host = &world->host;
    const aki_node *record = aki_node_at(host, slot);
    ak_node_info ours = {
        .name = aki_node_name(host, slot),
        .skeleton = aki_node_skeleton(&world->play, slot),
        .parent = aki_node_id(host, record->parent),
        .node_class = record->node_class,
        .in_workspace = aki_node_root(host, slot) == AKI_WORKSPACE,
        .player = record->is_player,
        .sheet = aki_node_sheet(&world->play, slot),
    };
    aki_sized_write(info, size, &ours, sizeof ours);
    return AK_OK;
}

uint32_t ak_node_children(const ak_world *world, ak_node_id node, ak_node_id *children,
                          uint32_t capacity) {
    uint32_t parent = find_node(world, node);
    uint32_t count = 0;
    if (parent == 0) {
        return 0;
    }
    const aki_host *host = &world->host;
    AKI_EACH_IN_LIST (child, aki_siblings(host), aki_node_at(host, parent)->children) {
        AKI_LIST_ITEM(children, capacity, count, aki_node_id(host, child));
    }
    return count;
}

ak_node_id ak_node_find(const ak_world *world, ak_node_id node, const char *name, bool recursive) {
    uint32_t root = find_node(world, node);
    if (root == 0 || name == NULL) {
        return (ak_node_id){0};
    }
    const aki_host *host = &world->host;
    AKI_EACH_IN_LIST (child, aki_siblings(host), aki_node_at(host, root)->children) {
        if (strcmp(aki_node_name(host, child), name) == 0) {
            return aki_node_id(host, child);
        }
    }
    return aki_node_id(host, recursive ? aki_first_descendant_named(host, root, name) : 0);
}

uint64_t ak_node_user_data(const ak_world *world, ak_node_id node) {
    return world != NULL ? aki_user_data(&world->host, find_node(world, node)) : 0;
}

ak_status ak_node_get(ak_world *world, ak_node_id node, const char *property, ak_value *value) {
    ak_error *error = aki_error(world);
    uint32_t slot = aki_require_node(world, "node", node);
    if (slot == 0 || !aki_check_name(error, "property", property) ||
        !aki_check_pointer(error, "value", value)) {
        return aki_refusal(world);
    }
    return aki_node_get(&world->play, slot, property, value);
}

// Changing ----------------------------------------------------------------------------------------

ak_status ak_node_set(ak_world *world, ak_node_id node, const char *property,
                      const ak_value *value) {
    uint32_t slot = aki_require_node(world, "node", node);
    if (slot == 0 || !aki_check_name(aki_error(world), "property", property)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    return aki_leave(world, aki_node_set(&world->play, slot, property, value));
}

ak_status ak_node_set_name(ak_world *world, ak_node_id node, const char *name) {
    uint32_t slot = aki_require_node(world, "node", node);
    if (slot == 0 || !aki_check_text(aki_error(world), "name", name)) {
        return aki_refusal(world);
    }
    aki_host *host = &world->host;
    aki_enter(world);
    uint32_t text = aki_shelve_text(&host->shelf, name);
    if (text != 0) {
        aki_shelf_replace(&host->shelf, &aki_node_at(host, slot)->name, text);
    }
    return aki_leave(world, text != 0 ? AK_OK : AKI_HOST_OUT_OF_MEMORY(host));
}

ak_status ak_node_set_user_data(ak_world *world, ak_node_id node, uint64_t user_data) {
    uint32_t slot = aki_require_node(world, "node", node);
    if (slot == 0) {
        return aki_refusal(world);
    }
    if (user_data != 0 && !aki_reserve_user_data(&world->host, slot)) {
        return AKI_HOST_OUT_OF_MEMORY(&world->host);
    }
    aki_set_user_data(&world->host, slot, user_data);
    return AK_OK;
}

ak_status ak_node_set_parent(ak_world *world, ak_node_id node, ak_node_id parent) {
    uint32_t slot = require_ordinary_node(world, node, "moved");
    if (slot == 0 || !check_parent(world, parent)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    ak_status status = aki_node_move(&world->host, slot, find_node(world, parent));
    aki_keep_chains_under(&world->play, slot);
    return aki_leave(world, status);
}
