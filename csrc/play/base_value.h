// A property's base value: what the node stores, before tweens and tracks act on it.
#pragma once

#include "host/values.h"
#include "play/property_mixer.h"

// What a sprite's property is until it is set. AK_VALUE_NONE for a name that sprites do not have.
ak_value aki_sprite_default(const ak_sheet *sheet, const char *name);

// Of a whole property; AK_VALUE_NONE if the node has none.
ak_value aki_base_value(const aki_play *play, uint32_t node, const char *name);

// The part of a transform that has this name, or NULL.
const double *aki_transform_part(const aki_node_transform *transform, const char *name);

// Where the numbers of a name such as "position" or "position.y" are kept.
typedef struct aki_base {
    const char *name; // of the whole property; may lead into `stem`
    int component;    // -1 for all of them
    ak_value value;   // the whole property's; AK_VALUE_NONE if the node has none
    char stem[AKI_LONGEST_STEM + 1];
} aki_base;

void aki_find_base(const aki_play *play, uint32_t node, const char *name, aki_base *base);

// What the skeleton gives a property of a joint or of the model. If nothing, `base` keeps its
// value.
void aki_find_rest_base(const aki_play *play, aki_property_ref property, aki_base *base);

// The same for a joint's morph weights.
void aki_find_joint_base(const aki_play *play, aki_property_ref property, aki_base *base);
