// Transforms that tracks key in a parent's space.
//
// Base values stay in world space. One is taken into the space of the parent's base value, mixed
// there, and brought out through the parent as it shows. So a node that nothing keys is carried by
// whatever animates its parent, and loading such a track moves nothing.
#pragma once

#include "host/values.h"
#include "play/play.h"

enum {
    AKI_MOST_SPACE_PARENTS = 64 // in a chain; the last of a longer one is mixed in world space
};

// The node in whose space this one's transform is mixed, or 0 for the world's.
uint32_t aki_space_parent(const aki_play *play, uint32_t node);

// A transform in the world as `parent` sees it. A scale of zero leaves no way there, and gives the
// identity.
aki_node_transform aki_transform_in(const aki_node_transform *parent,
                                    const aki_node_transform *world);

// And back. Scales multiply axis by axis, since a node has no shear.
aki_node_transform aki_transform_out(const aki_node_transform *parent,
                                     const aki_node_transform *local);

// After a change to the node's base transform, moves those of the nodes that are in its space. A
// scale of zero would lose their places, so a change to or from one leaves them alone.
void aki_carry_descendants(aki_play *play, uint32_t node, const aki_node_transform *before);
