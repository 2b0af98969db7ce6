#pragma once

#include "base/markers.h"
#include "pose/layout.h"

struct ak_clip {
    aki_object object;
    const char *name;
    ak_time length;
    ak_time pose_length;
    bool looped;
    bool nlerp;
    bool from_rest;
    ak_priority priority;
    aki_markers *markers; // never NULL, and none is later than `length`
    uint32_t channel_count;
    ak_channel *channels;       // as they were given
    const ak_channel **by_name; // sorted by target with aki_compare_names, then by property
};

// Which part of a joint a channel moves, or AKI_OTHER_PROPERTY.
aki_property aki_channel_property(const ak_channel *channel);
