#include "play/influence.h"

#include "play/control.h"
#include "play/model.h"
#include "play/modifier_instance.h"

aki_influence *aki_influence_of(const aki_play *play, uint32_t node) {
    uint32_t payload = aki_node_at(play->host, node)->payload;
    switch (aki_node_class(play->host, node)) {
    case AK_CLASS_IK_CONTROL:
        return &aki_control_at(play, payload)->influence;
    case AK_CLASS_MODIFIER:
        return &aki_instance_at(play, payload)->influence;
    default:
        return NULL;
    }
}

// Whether influences under this node act on the model above it.
static bool is_live_controller(const aki_host *host, uint32_t node) {
    return (aki_node_class(host, node) == AK_CLASS_HUMANOID ||
            aki_node_class(host, node) == AK_CLASS_ANIMATION_CONTROLLER) &&
           aki_first_child_of_class(host, node, AK_CLASS_ANIMATOR) != 0;
}

uint32_t aki_influenced_model(const aki_host *host, uint32_t node) {
    uint32_t controller = aki_node_at(host, node)->parent;
    if (aki_node_class(host, node) == AK_CLASS_IK_CONTROL &&
        aki_node_class(host, controller) == AK_CLASS_MODIFIER) {
        controller = aki_node_at(host, controller)->parent;
    }
    uint32_t model = aki_node_at(host, controller)->parent;
    return aki_node_class(host, model) == AK_CLASS_MODEL && is_live_controller(host, controller)
               ? model
               : 0;
}

typedef struct listing {
    ak_class node_class;
    uint32_t *records;
    uint32_t capacity, count;
} listing;

static void list_children(const aki_host *host, uint32_t parent, listing *list) {
    AKI_EACH_IN_LIST (child, aki_siblings(host), aki_node_at(host, parent)->children) {
        const aki_node *node = aki_node_at(host, child);
        if (node->node_class == list->node_class && list->count++ < list->capacity) {
            list->records[list->count - 1] = node->payload;
        }
    }
}

static uint32_t list_from_tree(const aki_host *host, uint32_t model, listing list) {
    AKI_EACH_IN_LIST (controller, aki_siblings(host), aki_node_at(host, model)->children) {
        if (!is_live_controller(host, controller)) {
            continue;
        }
        // A modifier's limbs come first, so that a control of the user's own has the last word.
        AKI_EACH_IN_LIST (child, aki_siblings(host), aki_node_at(host, controller)->children) {
            if (list.node_class == AK_CLASS_IK_CONTROL &&
                aki_node_at(host, child)->node_class == AK_CLASS_MODIFIER) {
                list_children(host, child, &list);
            }
        }
        list_children(host, controller, &list);
    }
    return list.count;
}

void aki_relist_influences(const aki_play *play, uint32_t model) {
    aki_model *record = aki_model_at(play, aki_node_at(play->host, model)->payload);
    record->control_count = list_from_tree(
        play->host, model, (listing){AK_CLASS_IK_CONTROL, record->controls, AKI_KEPT_CONTROLS, 0});
    record->modifier_count = list_from_tree(
        play->host, model, (listing){AK_CLASS_MODIFIER, record->modifiers, AKI_KEPT_MODIFIERS, 0});
}

const uint32_t *aki_kept_influences(const aki_play *play, uint32_t model, ak_class node_class,
                                    uint32_t *count) {
    const aki_node *node = aki_node_at(play->host, model);
    const aki_model *record = aki_model_at(play, node->payload);
    bool of_controls = node_class == AK_CLASS_IK_CONTROL;
    *count = of_controls ? record->control_count : record->modifier_count;
    if (node->next_rearranged != 0 ||
        *count > (of_controls ? AKI_KEPT_CONTROLS : AKI_KEPT_MODIFIERS)) {
        return NULL;
    }
    return of_controls ? record->controls : record->modifiers;
}

uint32_t aki_list_influences(const aki_play *play, uint32_t model, ak_class node_class,
                             uint32_t *records) {
    uint32_t count;
    const uint32_t *kept = aki_kept_influences(play, model, node_class, &count);
    if (kept == NULL) {
        return list_from_tree(play->host, model, (listing){node_class, records, UINT32_MAX, 0});
    }
    for (uint32_t i = 0; i < count; i++) {
        records[i] = kept[i];
    }
    return count;
}
