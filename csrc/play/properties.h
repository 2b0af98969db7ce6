// A property as users see it: its base value, then its tween, then the tracks.
// The properties of controls and modifiers are in node_access.h.
#pragma once

#include "base/geometry.h"
#include "host/values.h"
#include "play/property_mixer.h"

// Gives AK_VALUE_NONE for a property that neither exists nor is animated. A vector is good until
// the next call of this. A transform is in the space that it is mixed in: see parent_space.h.
ak_status aki_read_property(aki_play *play, aki_property_ref property, ak_value *value);

ak_status aki_write_property(aki_play *play, uint32_t node, const char *name,
                             const ak_value *value);

// In world space.
aki_node_transform aki_shown_transform(const aki_play *play, uint32_t node);

// The same, as a frame.
aki_frame aki_node_frame(const aki_play *play, uint32_t node);
