// Where the kernels find the numbers of a few joints. Only kernels.h includes this.
#pragma once

// The slots of a block that fill a lane.
typedef struct slice {
    size_t block;
    uint32_t at;
} slice;

// Blocks that are sampled together, and then mixed.
typedef struct section {
    uint32_t first; // a multiple of AKI_SECTION_BLOCKS
    uint32_t end;
    uint64_t wanted; // a bit for each slot that starts a slice with something to do
} section;

_Static_assert(64 >= AKI_SECTION_BLOCKS * AKI_BLOCK, "each slot has a bit");

// Unrolled, so that a slice's place in its block is a constant.
#define EACH_SLICE_OF(where, in_block)                                                             \
    _Pragma("GCC unroll 2") for (slice where = {in_block, 0}; (where).at < AKI_BLOCK;              \
                                 (where).at += LANES)

#define EACH_WANTED_SLICE(where, part)                                                             \
    for (uint64_t block_ = (part).first, wanted_ = (part).wanted; block_ < (part).end;             \
         block_++, wanted_ >>= AKI_BLOCK)                                                          \
        EACH_SLICE_OF (where, block_)                                                              \
            if (wanted_ >> (where).at & 1)

// One property in one slice.
typedef struct group_place {
    size_t block;
    uint32_t at;
    aki_property property;
} group_place;

static ALWAYS_INLINE group_place place_of(slice where, aki_property property) {
    return (group_place){where.block, where.at, property};
}

static ALWAYS_INLINE float *values_at(const aki_local_pose *block, group_place place) {
    return floats_at(block, aki_first_component(place.property), place.at);
}

static ALWAYS_INLINE float *weights_at(const aki_block_weights *weights, group_place place) {
    return (float *)&weights[place.block].of[place.property][place.at];
}

static ALWAYS_INLINE const aki_group *group_of(const aki_term *term, group_place place) {
    return &term->groups[place.block][place.property];
}

static ALWAYS_INLINE float *sampled_at(const aki_term *term, group_place place) {
    return values_at(&term->sampled[place.block % AKI_SECTION_BLOCKS], place);
}

static ALWAYS_INLINE uint32_t bits_at(aki_lane_bits bits, uint32_t at) {
    return bits >> at & ((1U << LANES) - 1);
}

static ALWAYS_INLINE lane load_mask(const float *mask, slice where) {
    return lane_load(&mask[where.block * AKI_BLOCK + where.at]);
}

// Without the slices that a mask leaves out, if there is one.
static inline section section_at(const ak_skeleton *skeleton, uint32_t first, const float *mask) {
    uint32_t end = first + AKI_SECTION_BLOCKS;
    section part = {first, end < skeleton->block_count ? end : skeleton->block_count,
                    UINT64_MAX / ((1U << LANES) - 1)};
    for (size_t block = first; mask != NULL && block < part.end; block++) {
        EACH_SLICE_OF (where, block) {
            uint64_t is_out = lane_all_negative(load_mask(mask, where) - 0.5F);
            part.wanted ^= is_out << ((block - first) * AKI_BLOCK + where.at);
        }
    }
    return part;
}

// The sample of lanes of which none moves.
static ALWAYS_INLINE void copy_still_lanes(aki_term *term, group_place place) {
    const aki_group *group = group_of(term, place);
    if (place.property == AKI_ROTATION || bits_at(group->active, place.at) != 0) {
        const float *still = &group->still[0][place.at];
        for (size_t i = 0; i < aki_property_width(place.property); i++) {
            lane_store(sampled_at(term, place) + i * AKI_BLOCK, lane_load(still + i * AKI_BLOCK));
        }
    }
}
