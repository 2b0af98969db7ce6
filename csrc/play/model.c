#include "play/model.h"

#include "host/values.h"

static bool reserve(aki_play *play, size_t nodes, size_t models) {
    return aki_pool_reserve(&play->host->nodes, nodes) && aki_pool_reserve(&play->models, models);
}

static uint32_t add_node(aki_play *play, ak_class node_class, uint32_t name, uint32_t parent,
                         uint32_t skeleton) {
    uint32_t node = aki_node_add(play->host, node_class, name, parent);
    if (node_class == AK_CLASS_MODEL) {
        uint32_t model = aki_pool_add(&play->models);
        aki_model_at(play, model)->node = node;
        aki_model_at(play, model)->skeleton = aki_shelf_keep(&play->host->shelf, skeleton);
        aki_list_append(aki_model_chain(play), &play->model_order, model);
        aki_node_at(play->host, node)->payload = model;
    }
    return node;
}

void aki_model_remove(aki_play *play, uint32_t model) {
    aki_shelf_drop(&play->host->shelf, aki_model_at(play, model)->skeleton);
    aki_list_remove(aki_model_chain(play), &play->model_order, model);
    aki_pool_remove(&play->models, model);
}

ak_status aki_create_node(aki_play *play, ak_class node_class, const char *name, uint32_t parent,
                          uint32_t *node) {
    uint32_t text = name != NULL ? aki_shelve_text(&play->host->shelf, name) : 0;
    if ((name != NULL && text == 0) || !reserve(play, 1, 1)) {
        return AKI_HOST_OUT_OF_MEMORY(play->host);
    }
    *node = add_node(play, node_class, text, parent, 0);
    return AK_OK;
}

ak_status aki_spawn(aki_play *play, const ak_model_def *def, uint32_t *node) {
    aki_host *host = play->host;
    uint32_t name = aki_shelve_text(&host->shelf, def->name);
    uint32_t skeleton = def->skeleton != NULL ? aki_shelve(&host->shelf, def->skeleton) : 0;
    if (name == 0 || (def->skeleton != NULL && skeleton == 0) || !reserve(play, 3, 1)) {
        return AKI_HOST_OUT_OF_MEMORY(host);
    }
    *node = add_node(play, AK_CLASS_MODEL, name, def->in_workspace ? AKI_WORKSPACE : 0, skeleton);
    aki_node_at(host, *node)->is_player = def->player;
    if (def->controller != AK_CLASS_NONE) {
        uint32_t controller = aki_node_add(host, def->controller, 0, *node);
        if (def->animator) {
            aki_node_add(host, AK_CLASS_ANIMATOR, 0, controller);
        }
    }
    return AK_OK;
}

static bool reserve_copy(aki_play *play, uint32_t root) {
    aki_host *host = play->host;
    size_t nodes = 0;
    size_t models = 0;
    size_t properties = 0;
    AKI_EACH_IN_TREE (node, host, root) {
        nodes++;
        models += aki_node_at(host, node)->node_class == AK_CLASS_MODEL;
        AKI_EACH_IN_LIST (slot, aki_property_chain(host), aki_node_at(host, node)->properties) {
            properties++;
        }
    }
    return reserve(play, nodes, models) && aki_pool_reserve(&host->properties, properties);
}

static uint32_t copy_node(aki_play *play, uint32_t original, uint32_t parent) {
    const aki_node *from = aki_node_at(play->host, original);
    uint32_t skeleton =
        from->node_class == AK_CLASS_MODEL ? aki_model_at(play, from->payload)->skeleton : 0;
    uint32_t copy = add_node(play, from->node_class, from->name, parent, skeleton);
    aki_node *to = aki_node_at(play->host, copy);
    to->properties = aki_properties_copy(play->host, from->properties);
    to->transform = from->transform;
    return copy;
}

// What `node` became when the tree under `root` was copied to `clone`; 0 if it lies outside.
static uint32_t counterpart(const aki_host *host, uint32_t root, uint32_t clone, uint32_t node) {
    if (!aki_node_is_within(host, node, root)) {
        return 0;
    }
    uint32_t copy = clone;
    for (uint32_t at = root; at != node; at = aki_tree_next(host, root, at)) {
        copy = aki_tree_next(host, clone, copy);
    }
    return copy;
}

// A copy of a character must hold its own sword, not the original's.
static void redirect_references(const aki_host *host, uint32_t root, uint32_t clone) {
    AKI_EACH_IN_TREE (node, host, clone) {
        AKI_EACH_IN_LIST (slot, aki_property_chain(host), aki_node_at(host, node)->properties) {
            aki_weak_node *reference = &aki_property_at(host, slot)->value.node;
            uint32_t copy = counterpart(host, root, clone, aki_weak_slot(host, *reference));
            if (copy != 0) {
                *reference = aki_weaken(host, copy);
            }
        }
    }
}

ak_status aki_clone(aki_play *play, uint32_t root, uint32_t *clone) {
    const aki_host *host = play->host;
    if (!reserve_copy(play, root)) {
        return AKI_HOST_OUT_OF_MEMORY(play->host);
    }
    uint32_t original = root;
    uint32_t copy = *clone = copy_node(play, root, 0);
    for (uint32_t next; (next = aki_tree_next(host, root, original)) != 0; original = next) {
        while (original != aki_node_at(host, next)->parent) {
            original = aki_node_at(host, original)->parent;
            copy = aki_node_at(host, copy)->parent;
        }
        copy = copy_node(play, next, copy);
    }
    redirect_references(host, root, *clone);
    return AK_OK;
}

uint32_t aki_find_controller(const aki_host *host, uint32_t model_node) {
    uint32_t humanoid = aki_first_child_of_class(host, model_node, AK_CLASS_HUMANOID);
    return humanoid != 0
               ? humanoid
               : aki_first_child_of_class(host, model_node, AK_CLASS_ANIMATION_CONTROLLER);
}

uint32_t aki_find_animator(const aki_host *host, uint32_t model_node) {
    uint32_t controller = aki_find_controller(host, model_node);
    return controller != 0 ? aki_first_child_of_class(host, controller, AK_CLASS_ANIMATOR) : 0;
}
