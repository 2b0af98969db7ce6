// A clip packed for one skeleton, as a group for each property of each block of joints.
//
// Most clips key what moves on a few sets of frames, so that one timeline can hold a row of values
// for each time, and sampling is one search and then straight vector work (rows.h). In a group that
// does not fit that timeline, each lane has keys of its own (lane_keys.h).
//
// Euler angles, and channels that lose their travel, stay loose: they are sampled one at a time
// from the clip's own keys.
#pragma once

#include "pose/clip.h"
#include "pose/easing_table.h"
#include "pose/keys.h"
#include "pose/skeleton.h"

enum {
    AKI_MAX_SLERP_TERMS = 20,
};

typedef enum aki_group_kind {
    AKI_GROUP_STILL,
    AKI_GROUP_ROWS,
    AKI_GROUP_EASED_ROWS, // each lane has easings of its own
    AKI_GROUP_SPLINE_ROWS,
    AKI_GROUP_LANE_KEYS,
    AKI_GROUP_COMPRESSED, // see compressed_lanes.h
} aki_group_kind;

// Translations and scales are stored as differences from the rest pose.
typedef struct aki_group {
    const float (*still)[AKI_BLOCK]; // by component: the constant channels, and 0 in other lanes
    uint32_t place;                  // its first float in a row, or its index in `lane_keys`
    aki_lane_bits keyed;             // the clip has a channel
    aki_lane_bits active;            // which is more than a constant that adds nothing
    aki_lane_bits moving;            // and is sampled as its kind says
    uint16_t eased;                  // how many groups in eased rows come before it
    uint8_t kind;                    // an aki_group_kind
    uint8_t stride;                  // floats from one component to the next in a row
} aki_group;

typedef struct aki_timeline {
    ak_keys keys;    // times and easings only; none if no group is in rows
    double key_rate; // keys a flick, if they are evenly spaced from 0
    const float *rows;
    const aki_piece_range (*easings)[AKI_BLOCK]; // by row, then by group in eased rows
    uint32_t eased_count;                        // of such groups
    uint32_t row_floats;
    uint32_t slerp_terms; // as many as its widest turn needs
    bool is_spline;
} aki_timeline;

typedef struct aki_loose_channel {
    const ak_keys *keys;
    uint32_t slot;
    aki_property property;
} aki_loose_channel;

typedef struct aki_compressed_lanes aki_compressed_lanes;
typedef struct aki_ground aki_ground;
typedef struct aki_lane_keys aki_lane_keys;

struct ak_binding {
    aki_object object;
    const ak_clip *clip;
    const ak_skeleton *skeleton;
    aki_group (*groups)[AKI_JOINT_PROPERTIES]; // by block
    const aki_easing_piece *pieces;
    aki_timeline timeline;
    aki_lane_keys *lane_keys;
    const aki_compressed_lanes *compressed; // NULL unless the clip is
    aki_loose_channel *loose;
    uint32_t loose_count;
    int32_t root;             // the joint whose travel leaves the pose, or -1
    uint32_t axes;            // of that travel, as aki_ground_create takes them; 0 without one
    const aki_ground *ground; // NULL without one
    bool is_linear;           // all its groups are still or in plain rows
    bool fits;                // as ak_clip_fits says
    bool has_spare_channels;  // which move no joint
};

static inline bool aki_has_channel(const ak_binding *binding, uint32_t slot,
                                   aki_property property) {
    return binding->groups[slot / AKI_BLOCK][property].keyed >> slot % AKI_BLOCK & 1;
}

// The value that a channel of the clip gives its joint, in place of the rest pose's.
static inline void aki_sample_joint(const ak_clip *clip, const ak_skeleton *skeleton,
                                    aki_loose_channel channel, ak_time time, float value[4]) {
    if (channel.property == AKI_ROTATION) {
        aki_sample_rotation(channel.keys, time, clip->nlerp, value);
    } else {
        aki_sample_numbers(channel.keys, time, value);
    }
    if (clip->from_rest) {
        aki_apply_rest(skeleton, channel.slot, channel.property, value);
    }
}

// Retains both. Returns NULL once it has written `error`.
ak_binding *aki_binding_create(const ak_allocator *allocator, const ak_clip *clip,
                               const ak_skeleton *skeleton, int32_t root, uint32_t axes,
                               ak_error *error);
