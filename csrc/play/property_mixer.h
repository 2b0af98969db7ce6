// Mixes tracks over a property's base value, by the rules of the pose mixer.
//
// Nothing is bound: a channel finds its node by name whenever the property is read. So nodes may
// come, go and be renamed under a playing clip, and a property that nobody reads costs nothing.
#pragma once

#include "animkit/properties.h"
#include "play/play.h"

typedef struct aki_property_ref {
    uint32_t node;
    const char *joint; // of that model, or NULL
    const char *name;
} aki_property_ref;

typedef struct aki_shape {
    ak_channel_kind kind;
    uint32_t width; // 0 for a property that no loaded track has
} aki_shape;

// `name` without an ending such as ".y" or ".a", in `stem`. Returns which number that is, or -1.
enum {
    AKI_LONGEST_STEM = 255
};
int aki_split_component(const char *name, char stem[AKI_LONGEST_STEM + 1]);

// A clip may say "translation" for a node's position.
const char *aki_node_property_name(const char *name);

aki_shape aki_animated_shape(const aki_play *play, aki_property_ref property);

// `numbers` comes with the base value, of that shape.
void aki_mix_property(const aki_play *play, aki_property_ref property, aki_shape shape,
                      double *numbers);

// Whether any model at or above the node has a track that might act on it.
bool aki_under_property_tracks(const aki_play *play, uint32_t node);

// Whether the tracks that have weight key the node's transform, and all in world space.
bool aki_is_keyed_in_world(const aki_play *play, uint32_t node);

// Visits what the loaded tracks act on.
void aki_each_animated(const aki_play *play,
                       void (*visit)(void *context, aki_property_ref property), void *context);

// The property that a clip's channel animates on a Model node. False if it moves a joint or
// nothing.
bool aki_channel_target(const aki_play *play, uint32_t model, const ak_clip *clip,
                        const ak_channel *channel, aki_property_ref *property);
