// How a binding plays a compressed clip's rows where they are.
//
// The binding is planned from the few channels that it needs unpacked. The others that move then
// take their lanes, in groups of the kind AKI_GROUP_COMPRESSED, whose still values hold the
// least that each component is. Any channel of the clip's own that moves a joint is loose.
#pragma once

#include "pose/packing.h"

_Static_assert(AKI_COMPONENTS *AKI_BLOCK <= 256, "a byte holds the place of a field");

// A component that moves. Its bits are masked where they lie, and `step` makes up for that.
typedef struct aki_lane_field {
    float step;
    uint16_t byte; // in a row
    uint8_t mask;  // in aki_field_masks
    uint8_t place; // among the floats of its block
} aki_lane_field;

// By 8 times the number of bits, plus the first one.
extern const uint32_t aki_field_masks[8 * (AKI_MAX_COMPONENT_BITS + 1)];

struct aki_compressed_lanes {
    aki_object object;
    const ak_clip *unpacked; // if the binding or its ground points into it; or NULL
    uint16_t *starts;        // each block's first field, and then the end
    aki_lane_field *fields;
    bool is_near_unit; // the squared length of every rotation in every row is within 0.007 of 1
};

// The channels that never move, and those that travel is taken from if `root` is not -1.
// Like the next, it returns NULL when out of memory.
ak_clip *aki_unpack_for_binding(const ak_allocator *allocator, const ak_clip *clip,
                                const ak_skeleton *skeleton, int32_t root, uint32_t axes);

// Adds the rest of the clip to a packing of those channels.
aki_compressed_lanes *aki_plan_compressed_lanes(aki_packing *packing, const ak_allocator *allocator,
                                                const ak_clip *clip, const aki_ground *ground);

// Completes a binding that was built from that packing.
void aki_fill_compressed_lanes(ak_binding *binding, aki_compressed_lanes *lanes,
                               const aki_ground *ground);
