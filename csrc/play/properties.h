// A property as users see it: its base value, then its tween, then the tracks.
// The properties of controls and modifiers are in node_access.h.
#pragma once

#include "host/values.h"
#include "play/property_mixer.h"

// Where the numbers of a name such as "position" or "position.y" are kept.
typedef struct aki_base {
    const char *name; // of the whole property; may lead into `stem`
    int component;    // -1 for all of them
    ak_value value;   // the whole property's; AK_VALUE_NONE if the node has none
    char stem[AKI_LONGEST_STEM + 1];
} aki_base;

void aki_find_base(const aki_play *play, uint32_t node, const char *name, aki_base *base);

// Gives AK_VALUE_NONE for a property that neither exists nor is animated. A vector is good until
// the next call of this.
ak_status aki_read_property(aki_play *play, aki_property_ref property, ak_value *value);

ak_status aki_write_property(aki_play *play, uint32_t node, const char *name,
                             const ak_value *value);

aki_node_transform aki_shown_transform(const aki_play *play, uint32_t node);
