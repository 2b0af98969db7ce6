// Where nodes and points are in the world, as controls see them. It is inline because a crowd asks
// for each control, and a placement that passes through memory costs more than finding it.
#pragma once

#include "play/properties.h"
#include "play/sites.h"
#include "play/spring.h"

// Most nodes show their own transform, which then need not be copied into `animated`.
static inline const aki_node_transform *aki_transform_shown_by(const aki_play *play, uint32_t node,
                                                               aki_node_transform *animated) {
    const aki_node *record = aki_node_at(play->host, node);
    if (record->tweens == 0 && play->property_tracks == 0) {
        return &record->transform;
    }
    *animated = aki_shown_transform(play, node);
    return animated;
}

static inline aki_space aki_node_space(const aki_play *play, uint32_t node) {
    aki_node_transform animated;
    return aki_space_of(aki_transform_shown_by(play, node, &animated));
}

// The world as the node sees it. False when a scale of zero leaves no way there.
static inline bool aki_world_in_node(const aki_play *play, uint32_t node, aki_space *space) {
    aki_node_transform animated;
    return aki_inverse_space_of(aki_transform_shown_by(play, node, &animated), space);
}

static inline aki_placement aki_placement_of(const aki_node_transform *transform) {
    return (aki_placement){aki_vec_from(transform->position), aki_quat_from(transform->rotation),
                           aki_mirrors_of(aki_vec_from(transform->scale))};
}

// Where a point or a node is in the world. False for anything else, or a node that is gone.
static inline bool aki_place_of(const aki_play *play, const aki_value *value,
                                aki_placement *placement) {
    if (value->type == AK_VALUE_VECTOR) {
        *placement = (aki_placement){aki_vec_from(value->numbers), AKI_NO_ROTATION, 0};
        return true;
    }
    uint32_t node = value->type == AK_VALUE_NODE ? aki_weak_slot(play->host, value->node) : 0;
    if (node != 0) {
        aki_node_transform animated;
        *placement = aki_placement_of(aki_transform_shown_by(play, node, &animated));
    }
    return node != 0;
}
