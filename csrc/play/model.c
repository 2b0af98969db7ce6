#include "play/model.h"

#include "base/nearest.h"
#include "host/user_data.h"
#include "play/control.h"
#include "solve/ik.h"

static bool reserve(aki_play *play, size_t nodes, size_t models) {
    return aki_pool_reserve(&play->host->nodes, nodes) && aki_pool_reserve(&play->models, models);
}

uint32_t aki_play_add_node(aki_play *play, ak_class node_class, uint32_t name, uint32_t parent,
                           uint32_t skeleton, uint32_t sheet) {
    uint32_t node = aki_node_add(play->host, node_class, name, parent);
    if (node_class == AK_CLASS_MODEL) {
        uint32_t model = aki_pool_add(&play->models);
        aki_model_at(play, model)->node = node;
        aki_model_at(play, model)->skeleton = aki_shelf_keep(&play->host->shelf, skeleton);
        aki_model_at(play, model)->sheet = aki_shelf_keep(&play->host->shelf, sheet);
        aki_list_append(aki_model_chain(play), &play->model_order, model);
        aki_node_at(play->host, node)->payload = model;
    }
    if (skeleton != 0) {
        const ak_skeleton *joints = aki_shelf_object(&play->host->shelf, skeleton);
        aki_keep_max(&play->needs.pose_size, aki_local_pose_size(joints));
        aki_keep_max(&play->needs.scratch_size, aki_pose_scratch_size(joints));
        aki_keep_max(&play->needs.scratch_size, aki_ik_scratch_size(joints));
    }
    return node;
}

void aki_model_remove(aki_play *play, uint32_t model) {
    aki_shelf_drop(&play->host->shelf, aki_model_at(play, model)->skeleton);
    aki_shelf_drop(&play->host->shelf, aki_model_at(play, model)->sheet);
    aki_list_remove(aki_model_chain(play), &play->model_order, model);
    aki_pool_remove(&play->models, model);
}

ak_status aki_create_node(aki_play *play, ak_class node_class, const char *name, uint32_t parent,
                          uint32_t *node) {
    uint32_t text = name != NULL ? aki_shelve_text(&play->host->shelf, name) : 0;
    bool is_control = node_class == AK_CLASS_IK_CONTROL;
    if ((name != NULL && text == 0) || !reserve(play, 1, 1) ||
        !aki_pool_reserve(&play->controls, is_control)) {
        return AKI_HOST_OUT_OF_MEMORY(play->host);
    }
    *node = aki_play_add_node(play, node_class, text, parent, 0, 0);
    if (is_control) {
        aki_control defaults = aki_default_control();
        aki_control_add(play, *node, &defaults);
    }
    return AK_OK;
}

ak_status aki_spawn(aki_play *play, const ak_model_def *def, uint32_t *node) {
    aki_host *host = play->host;
    uint32_t name = aki_shelve_text(&host->shelf, def->name);
    uint32_t skeleton = def->skeleton != NULL ? aki_shelve(&host->shelf, def->skeleton) : 0;
    uint32_t sheet = def->sheet != NULL ? aki_shelve(&host->shelf, def->sheet) : 0;
    if (name == 0 || (def->skeleton != NULL && skeleton == 0) ||
        (def->sheet != NULL && sheet == 0) || !reserve(play, 3, 1) ||
        (def->user_data != 0 && !aki_reserve_user_data(host, host->nodes.records.count))) {
        return AKI_HOST_OUT_OF_MEMORY(host);
    }
    *node = aki_play_add_node(play, AK_CLASS_MODEL, name, def->in_workspace ? AKI_WORKSPACE : 0,
                              skeleton, sheet);
    aki_node_at(host, *node)->is_player = def->player;
    aki_set_user_data(host, *node, def->user_data);
    if (def->controller != AK_CLASS_NONE) {
        uint32_t controller = aki_node_add(host, def->controller, 0, *node);
        if (def->animator) {
            aki_node_add(host, AK_CLASS_ANIMATOR, 0, controller);
        }
    }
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

int32_t aki_require_joint(const aki_play *play, uint32_t node, const char *name) {
    const ak_skeleton *skeleton = aki_node_skeleton(play, node);
    if (skeleton == NULL) {
        aki_describe(&play->host->context.error, AK_ERROR_STATE,
                     "%.100s has no skeleton, so it has no joints",
                     aki_node_name(play->host, node));
        return -1;
    }
    return ak_skeleton_find(skeleton, name, &play->host->context.error);
}

bool aki_require_site(const aki_play *play, uint32_t node, const char *name) {
    const ak_skeleton *skeleton = aki_node_skeleton(play, node);
    if (skeleton == NULL || skeleton->attachments == NULL || name == NULL) {
        return aki_require_joint(play, node, name) >= 0;
    }
    if (aki_skeleton_find(skeleton, name) >= 0 || aki_skeleton_attachment(skeleton, name) != NULL) {
        return true;
    }
    aki_nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        aki_nearest_offer(&nearest, skeleton->names[i]);
    }
    for (uint32_t i = 0; i < skeleton->attachments->count; i++) {
        aki_nearest_offer(&nearest, skeleton->attachments->items[i].name);
    }
    aki_describe(&play->host->context.error, AK_ERROR_NOT_FOUND,
                 "unknown joint or attachment \"%.100s\"%s", name, aki_nearest_hint(&nearest));
    return false;
}
