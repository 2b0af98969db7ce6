// From poses, which are one to a character, into lanes. Include a lane type first.
#pragma once

#include "pose/mixer.h"
#include "solve/lane_geometry.h"

// Where a joint's first component is in each lane's pose. The others follow a block's width apart.
typedef struct lane_joint {
    float *first[LANES];
} lane_joint;

// In floats.
static inline size_t place_in_pose(uint32_t slot) {
    return slot / AKI_BLOCK * (sizeof(aki_local_pose) / sizeof(float)) + slot % AKI_BLOCK;
}

static inline lane_joint same_slot(aki_local_pose *const poses[LANES], uint32_t slot) {
    lane_joint found;
    for (int i = 0; i < LANES; i++) {
        found.first[i] = (float *)poses[i] + place_in_pose(slot);
    }
    return found;
}

// A joint and those in the slots after it. In wide lanes, four cost no more to load than one.
#define NEIGHBOURS (LANES > 1 ? 4U : 1U)

typedef struct neighbours {
    lane components[AKI_COMPONENTS][NEIGHBOURS];
} neighbours;

// Those past the end of the block mean nothing, and may be read from just past the pose.
static inline void load_neighbours(const lane_joint *joint, neighbours *loaded) {
    for (size_t i = 0; i < AKI_COMPONENTS; i++) {
#if LANES > 1
        lane_load_across((const void *const *)joint->first, i * AKI_BLOCK, loaded->components[i]);
#else
        loaded->components[i][0] = joint->first[0][i * AKI_BLOCK];
#endif
    }
}

static inline vec three_of(const neighbours *loaded, uint32_t at, aki_property property) {
    const lane(*first)[NEIGHBOURS] = &loaded->components[aki_first_component(property)];
    return (vec){first[0][at], first[1][at], first[2][at]};
}

static inline transform neighbour(const neighbours *loaded, uint32_t at) {
    return (transform){three_of(loaded, at, AKI_TRANSLATION),
                       {three_of(loaded, at, AKI_ROTATION),
                        loaded->components[aki_first_component(AKI_ROTATION) + 3][at]},
                       three_of(loaded, at, AKI_SCALE)};
}

// Reads the same slots of each lane's pose. A chain's joints are mostly neighbours.
typedef struct pose_reader {
    aki_local_pose *const *poses;
    uint32_t first; // of the slots that are loaded
    neighbours loaded;
} pose_reader;

static inline void begin_reading(pose_reader *reader, aki_local_pose *const poses[LANES]) {
    reader->poses = poses;
    reader->first = UINT32_MAX;
}

static inline transform read_slot(pose_reader *reader, uint32_t slot) {
    uint32_t at = slot % NEIGHBOURS;
    if (NEIGHBOURS == 1 || reader->first != slot - at) {
        reader->first = slot - at;
        lane_joint joint = same_slot(reader->poses, reader->first);
        load_neighbours(&joint, &reader->loaded);
    }
    return neighbour(&reader->loaded, at);
}
