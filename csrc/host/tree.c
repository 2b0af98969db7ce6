#include "host/tree.h"

#include "base/memory.h"
#include "host/events.h"
#include "host/signals.h"
#include "host/user_data.h"
#include "host/values.h"

#include <string.h>

const char *ak_class_name(ak_class node_class) {
    static const char *const names[] = {
        [AK_CLASS_WORKSPACE] = "Workspace",
        [AK_CLASS_FOLDER] = "Folder",
        [AK_CLASS_MODEL] = "Model",
        [AK_CLASS_PART] = "Part",
        [AK_CLASS_HUMANOID] = "Humanoid",
        [AK_CLASS_ANIMATION_CONTROLLER] = "AnimationController",
        [AK_CLASS_ANIMATOR] = "Animator",
        [AK_CLASS_ANIMATION] = "Animation",
        [AK_CLASS_IK_CONTROL] = "IKControl",
        [AK_CLASS_MODIFIER] = "Modifier",
    };
    return (size_t)node_class < AKI_COUNT_OF(names) ? names[node_class] : NULL;
}

void aki_forget_touches(aki_host *host) {
    size_t used = host->nodes.records.count / 64 + 1;
    memset(host->touched, 0, (used < AKI_TOUCH_WORDS ? used : AKI_TOUCH_WORDS) * sizeof(uint64_t));
}

const char *aki_node_name(const aki_host *host, uint32_t node) {
    const aki_node *record = aki_node_at(host, node);
    return record->name != 0 ? aki_shelf_chars(&host->shelf, record->name)
                             : ak_class_name(record->node_class);
}

uint32_t aki_node_root(const aki_host *host, uint32_t node) {
    while (aki_node_at(host, node)->parent != 0) {
        node = aki_node_at(host, node)->parent;
    }
    return node;
}

bool aki_node_is_within(const aki_host *host, uint32_t node, uint32_t ancestor) {
    while (node != 0 && node != ancestor) {
        node = aki_node_at(host, node)->parent;
    }
    return node != 0;
}

uint32_t aki_first_child_of_class(const aki_host *host, uint32_t node, ak_class node_class) {
    AKI_EACH_IN_LIST (child, aki_siblings(host), aki_node_at(host, node)->children) {
        if (aki_node_at(host, child)->node_class == node_class) {
            return child;
        }
    }
    return 0;
}

uint32_t aki_first_descendant_named(const aki_host *host, uint32_t root, const char *name) {
    AKI_EACH_IN_TREE (node, host, root) {
        if (node != root && strcmp(aki_node_name(host, node), name) == 0) {
            return node;
        }
    }
    return 0;
}

uint32_t aki_tree_next(const aki_host *host, uint32_t root, uint32_t node) {
    if (aki_node_at(host, node)->children != 0) {
        return aki_node_at(host, node)->children;
    }
    while (node != root && aki_node_at(host, node)->siblings.next == 0) {
        node = aki_node_at(host, node)->parent;
    }
    return node != root ? aki_node_at(host, node)->siblings.next : 0;
}

uint32_t aki_tree_size(const aki_host *host, uint32_t root) {
    uint32_t size = 0;
    AKI_EACH_IN_TREE (node, host, root) {
        size++;
    }
    return size;
}

static bool bears_on_controls(ak_class node_class) {
    return node_class == AK_CLASS_HUMANOID || node_class == AK_CLASS_ANIMATION_CONTROLLER ||
           node_class == AK_CLASS_ANIMATOR || node_class == AK_CLASS_IK_CONTROL ||
           node_class == AK_CLASS_MODIFIER;
}

static void note_rearranged(aki_host *host, uint32_t node) {
    for (int up = 0; up < 2 && aki_node_class(host, node) != AK_CLASS_MODEL; up++) {
        node = aki_node_at(host, node)->parent; // past a modifier and a controller
    }
    aki_node *model = aki_node_at(host, node);
    if (model->node_class == AK_CLASS_MODEL && !model->is_dying && model->next_rearranged == 0) {
        model->next_rearranged = host->rearranged_models != 0 ? host->rearranged_models : node;
        host->rearranged_models = node;
    }
}

uint32_t aki_take_rearranged(aki_host *host) {
    uint32_t node = host->rearranged_models;
    if (node != 0) {
        aki_node *model = aki_node_at(host, node);
        host->rearranged_models = model->next_rearranged != node ? model->next_rearranged : 0;
        model->next_rearranged = 0;
    }
    return node;
}

static void relink(aki_host *host, uint32_t node, uint32_t parent) {
    aki_node *record = aki_node_at(host, node);
    if (bears_on_controls(record->node_class)) {
        note_rearranged(host, record->parent);
        note_rearranged(host, parent);
    }
    if (record->parent != 0) {
        aki_list_remove(aki_siblings(host), &aki_node_at(host, record->parent)->children, node);
    }
    record->parent = parent;
    if (parent != 0) {
        aki_list_append(aki_siblings(host), &aki_node_at(host, parent)->children, node);
    }
    for (uint32_t above = parent; above != 0; above = aki_node_at(host, above)->parent) {
        aki_fire(host, above, AKI_SIGNAL_DESCENDANT_ADDED);
    }
}

uint32_t aki_node_add(aki_host *host, ak_class node_class, uint32_t name, uint32_t parent) {
    uint32_t node = aki_pool_add(&host->nodes);
    *aki_node_at(host, node) = (aki_node){
        .name = aki_shelf_keep(&host->shelf, name),
        .serial = (uint32_t)++host->last_serial,
        .node_class = (uint16_t)node_class,
        .transform = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}},
    };
    relink(host, node, parent);
    return node;
}

static void emit_node_event(aki_host *host, ak_event_type type, uint32_t node, uint32_t moved) {
    ak_event event = {
        .type = type,
        .node = aki_node_id(host, node),
        .node_class = aki_node_at(host, node)->node_class,
        .name = aki_node_name(host, node),
        .moved = aki_node_id(host, moved),
        .parent = aki_node_id(host, aki_node_at(host, moved)->parent),
    };
    const void *name = aki_shelf_object(&host->shelf, aki_node_at(host, node)->name);
    aki_emit(host, (aki_event){.public = event, .owners = {name}});
}

static bool is_in_game(const aki_host *host, uint32_t node) {
    uint32_t root = aki_node_root(host, node);
    return root == AKI_WORKSPACE || root == AKI_STORAGE;
}

ak_status aki_node_move(aki_host *host, uint32_t node, uint32_t parent) {
    if (aki_node_at(host, node)->parent == parent) {
        return AK_OK;
    }
    if (aki_node_is_within(host, parent, node)) {
        return AKI_HOST_FAIL(host, AK_ERROR_ARGUMENT,
                             "%.100s cannot go under %.100s: it would be its own ancestor",
                             aki_node_name(host, node), aki_node_name(host, parent));
    }
    if (!aki_events_reserve(host, aki_tree_size(host, node))) {
        return AKI_HOST_OUT_OF_MEMORY(host);
    }
    bool was_in_game = is_in_game(host, node);
    relink(host, node, parent);
    bool left_game = was_in_game && !is_in_game(host, node);
    AKI_EACH_IN_TREE (affected, host, node) {
        aki_touch_node(host, affected);
        emit_node_event(host, AK_EVENT_ANCESTRY_CHANGED, affected, node);
        aki_fire(host, affected, AKI_SIGNAL_ANCESTRY_CHANGED);
        if (left_game) {
            aki_fire(host, affected, AKI_SIGNAL_LEFT_GAME);
        }
    }
    return AK_OK;
}

void aki_tree_mark_dying(aki_host *host, uint32_t root) {
    AKI_EACH_IN_TREE (node, host, root) {
        aki_node_at(host, node)->is_dying = true;
        aki_touch_node(host, node);
        emit_node_event(host, AK_EVENT_DESTROYING, node, 0);
        aki_fire(host, node, AKI_SIGNAL_DESTROYING);
    }
    if (aki_node_at(host, root)->parent != 0) {
        relink(host, root, 0);
        AKI_EACH_IN_TREE (node, host, root) {
            emit_node_event(host, AK_EVENT_ANCESTRY_CHANGED, node, root);
        }
    }
    aki_list_append(aki_siblings(host), &host->dying_nodes, root);
}

void aki_tree_free(aki_host *host, uint32_t root) {
    aki_list_remove(aki_siblings(host), &host->dying_nodes, root);
    // A removed record keeps its bytes until its slot is reused, so the walk can pass through it.
    AKI_EACH_IN_TREE (node, host, root) {
        aki_properties_clear(host, &aki_node_at(host, node)->properties);
        aki_shelf_drop(&host->shelf, aki_node_at(host, node)->name);
        aki_set_user_data(host, node, 0);
        aki_pool_remove(&host->nodes, node);
    }
}
