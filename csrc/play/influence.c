#include "play/influence.h"

#include "play/control.h"
#include "play/modifier_use.h"

aki_influence *aki_influence_of(const aki_play *play, uint32_t node) {
    uint32_t payload = aki_node_at(play->host, node)->payload;
    switch (aki_node_class(play->host, node)) {
    case AK_CLASS_IK_CONTROL:
        return &aki_control_at(play, payload)->influence;
    case AK_CLASS_MODIFIER:
        return &aki_use_at(play, payload)->influence;
    default:
        return NULL;
    }
}

void aki_influence_enable(aki_play *play, uint32_t node, bool enabled) {
    uint32_t payload = aki_node_at(play->host, node)->payload;
    aki_influence_of(play, node)->enabled = enabled;
    if (aki_node_class(play->host, node) == AK_CLASS_IK_CONTROL) {
        aki_control_refresh(play, aki_control_at(play, payload));
    } else if (!enabled) {
        aki_use_reset(play, payload);
    }
}

bool aki_is_live_controller(const aki_host *host, uint32_t node) {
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
    return aki_node_class(host, model) == AK_CLASS_MODEL && aki_is_live_controller(host, controller)
               ? model
               : 0;
}
