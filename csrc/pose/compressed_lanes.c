#include "pose/compressed_lanes.h"

#include "base/maths.h"
#include "base/memory.h"
#include "pose/decompress.h"
#include "pose/ground.h"
#include "pose/matching.h"

#include <math.h>
#include <string.h>

#define MASK(bits, first) (((1U << (bits)) - 1) << (first))
#define MASKS(bits)                                                                                \
    MASK(bits, 0), MASK(bits, 1), MASK(bits, 2), MASK(bits, 3), MASK(bits, 4), MASK(bits, 5),      \
        MASK(bits, 6), MASK(bits, 7)
#define FIVE_WIDTHS(bits)                                                                          \
    MASKS(bits), MASKS((bits) + 1), MASKS((bits) + 2), MASKS((bits) + 3), MASKS((bits) + 4)
const uint32_t aki_field_masks[] = {FIVE_WIDTHS(0), FIVE_WIDTHS(5), FIVE_WIDTHS(10),
                                    FIVE_WIDTHS(15), FIVE_WIDTHS(20)};

_Static_assert(AK_MAX_COMPRESSED_JOINTS * AKI_COMPONENTS * AKI_MAX_COMPONENT_BITS / 8 <= UINT16_MAX,
               "16 bits count the bytes of a row");

// Walks the compressed channels that move a joint of the skeleton.
typedef struct channel_walk {
    const ak_clip *clip;
    const ak_skeleton *skeleton;
    const aki_ground *ground; // whose channels it skips; or NULL
    uint32_t next;            // counts each property of each joint
    aki_field next_field;

    uint32_t index; // among the compressed joints
    uint32_t slot;
    aki_property property;
    const uint8_t *bits; // of its components
    aki_field field;     // its first
} channel_walk;

static bool travels_in(const aki_ground *ground, uint32_t slot, aki_property property) {
    return ground != NULL &&
           (aki_ground_holds(ground, slot, property) || aki_ground_freezes(ground, slot, property));
}

static bool next_moving(channel_walk *walk) {
    const aki_compressed_parts *parts = &walk->clip->compressed->parts;
    while (walk->next < parts->joint_count * AKI_JOINT_PROPERTIES) {
        walk->index = walk->next / AKI_JOINT_PROPERTIES;
        walk->property = walk->next++ % AKI_JOINT_PROPERTIES;
        const aki_compressed_joint *joint = &parts->joints[walk->index];
        walk->field = walk->next_field;
        walk->next_field = aki_skip_property(walk->field, joint, walk->property);
        int32_t match = walk->next_field.bit > walk->field.bit
                            ? aki_match_target(walk->clip, walk->skeleton, joint->name)
                            : -1;
        if (match >= 0) {
            walk->slot = walk->skeleton->slot_of[match];
            walk->bits = joint->bits + aki_first_component(walk->property);
            if (!travels_in(walk->ground, walk->slot, walk->property)) {
                return true;
            }
        }
    }
    return false;
}

// Unpacking
// -----------------------------------------------------------------------------------------

// Marks the slots that travel is measured through: the root, those it is taken from, and all above.
static bool mark_travel(const ak_allocator *allocator, const ak_clip *clip,
                        const ak_skeleton *skeleton, int32_t root, uint32_t axes, bool *travels) {
    ak_error ignored;
    ak_clip *whole = aki_decompress(clip, NULL, allocator, &ignored);
    aki_ground *ground =
        whole != NULL ? aki_ground_create(allocator, whole, skeleton, root, axes) : NULL;
    travels[skeleton->slot_of[root]] = true;
    for (uint32_t slot = skeleton->joint_count; ground != NULL && slot-- > 0;) {
        travels[slot] |=
            travels_in(ground, slot, AKI_TRANSLATION) || travels_in(ground, slot, AKI_ROTATION);
        if (travels[slot] && skeleton->slots[slot].parent >= 0) {
            travels[skeleton->slots[slot].parent] = true;
        }
    }
    aki_release(ground);
    aki_release(whole);
    return ground != NULL;
}

ak_clip *aki_unpack_for_binding(const ak_allocator *allocator, const ak_clip *clip,
                                const ak_skeleton *skeleton, int32_t root, uint32_t axes) {
    const aki_compressed_parts *parts = &clip->compressed->parts;
    size_t count = (size_t)parts->joint_count + clip->channel_count;
    size_t size = count + skeleton->joint_count * sizeof(bool);
    uint8_t *wanted = aki_allocate(allocator, size);
    if (wanted == NULL) {
        return NULL;
    }
    bool *travels = aki_at(memset(wanted, 0, size), count);
    ak_clip *unpacked = NULL;
    if (root < 0 || mark_travel(allocator, clip, skeleton, root, axes, travels)) {
        for (uint32_t i = 0; i < parts->joint_count; i++) {
            bool matches = aki_match_target(clip, skeleton, parts->joints[i].name) >= 0;
            wanted[i] = matches ? parts->joints[i].keyed : 0;
        }
        // One that a namesake keeps from a joint would take it once that namesake is left out.
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            wanted[parts->joint_count + i] = ak_clip_match(clip, i, skeleton) >= 0;
        }
        for (channel_walk walk = {.clip = clip, .skeleton = skeleton}; next_moving(&walk);) {
            wanted[walk.index] &= travels[walk.slot] ? UINT8_MAX : ~(1U << walk.property);
        }
        ak_error ignored;
        unpacked = aki_decompress(clip, wanted, allocator, &ignored);
    }
    aki_free(allocator, wanted, size);
    return unpacked;
}

// Planning
// ------------------------------------------------------------------------------------------

static aki_group_plan *plan_of(const aki_packing *packing, const channel_walk *walk) {
    return &packing->groups[walk->slot / AKI_BLOCK * AKI_JOINT_PROPERTIES + walk->property];
}

// Returns how many fields the lanes have.
static size_t take_lanes(aki_packing *packing, channel_walk walk) {
    static const ak_keys packed = {0}; // a lane with keys is keyed
    for (uint32_t i = 0; i < packing->group_count; i++) {
        aki_group_plan *plan = &packing->groups[i];
        plan->loose |= plan->moving;
        plan->moving = 0;
    }
    size_t field_count = 0;
    while (next_moving(&walk)) {
        aki_group_plan *plan = plan_of(packing, &walk);
        uint32_t lane = walk.slot % AKI_BLOCK;
        plan->keys[lane] = &packed;
        plan->moving |= 1U << lane;
        plan->constant &= ~plan->moving;
        plan->loose &= ~plan->moving;
        for (uint32_t i = 0; i < aki_property_width(walk.property); i++) {
            field_count += aki_component_moves(walk.bits[i]);
        }
    }
    return field_count;
}

static void set_kinds(aki_packing *packing) {
    packing->timeline = (aki_timeline){0};
    packing->loose_count = 0;
    for (uint32_t i = 0; i < packing->group_count; i++) {
        aki_group_plan *plan = &packing->groups[i];
        plan->kind = plan->moving != 0 ? AKI_GROUP_COMPRESSED : AKI_GROUP_STILL;
        packing->loose_count += __builtin_popcount(plan->loose);
    }
}

// Each block's are filled from their end, which leaves `starts` at their starts.
static void list_fields(const channel_walk *first, aki_compressed_lanes *lanes) {
    for (channel_walk walk = *first; next_moving(&walk);) {
        for (uint32_t i = 0; i < aki_property_width(walk.property); i++) {
            lanes->starts[walk.slot / AKI_BLOCK] += aki_component_moves(walk.bits[i]);
        }
    }
    for (uint32_t i = 0; i < first->skeleton->block_count; i++) {
        lanes->starts[i + 1] += lanes->starts[i];
    }
    for (channel_walk walk = *first; next_moving(&walk);) {
        uint32_t place = aki_first_component(walk.property) * AKI_BLOCK + walk.slot % AKI_BLOCK;
        aki_field field = walk.field;
        for (uint32_t i = 0; i < aki_property_width(walk.property); i++) {
            if (aki_component_moves(walk.bits[i])) {
                float step = walk.clip->compressed->parts.numbers[field.number + 1];
                lanes->fields[--lanes->starts[walk.slot / AKI_BLOCK]] = (aki_lane_field){
                    step / (float)(1U << field.bit % 8), (uint16_t)(field.bit / 8),
                    (uint8_t)(8 * walk.bits[i] + field.bit % 8), (uint8_t)(place + i * AKI_BLOCK)};
            }
            field = aki_next_field(field, walk.bits[i]);
        }
    }
}

static uint32_t count_own_joint_channels(const ak_clip *clip, const ak_skeleton *skeleton) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        count += aki_channel_property(&clip->channels[i]) != AKI_OTHER_PROPERTY &&
                 ak_clip_match(clip, i, skeleton) >= 0;
    }
    return count;
}

static void finalize(aki_object *object) {
    aki_release(((aki_compressed_lanes *)object)->unpacked);
}

aki_compressed_lanes *aki_plan_compressed_lanes(aki_packing *packing, const ak_allocator *allocator,
                                                const ak_clip *clip, const aki_ground *ground) {
    channel_walk walk = {.clip = clip, .skeleton = packing->groups->skeleton, .ground = ground};
    size_t field_count = take_lanes(packing, walk);
    set_kinds(packing);
    packing->channel_count = count_own_joint_channels(clip, walk.skeleton);
    size_t fields = sizeof(aki_compressed_lanes);
    size_t starts = fields + field_count * sizeof(aki_lane_field);
    aki_compressed_lanes *lanes =
        aki_object_create(allocator, starts + (walk.skeleton->block_count + 1) * sizeof(uint16_t));
    if (lanes != NULL) {
        lanes->object.finalize = finalize;
        lanes->fields = aki_at(lanes, fields);
        lanes->starts = aki_at(lanes, starts);
        if (ground != NULL || packing->loose_count > 0) {
            lanes->unpacked = aki_retain(packing->groups->clip);
        }
        list_fields(&walk, lanes);
    }
    return lanes;
}

// Filling
// -------------------------------------------------------------------------------------------

static void read_value(const channel_walk *walk, uint32_t row, float value[4]) {
    aki_field field = walk->field;
    for (uint32_t i = 0; i < aki_property_width(walk->property); i++) {
        value[i] = aki_read_component(walk->clip->compressed, field, walk->bits[i],
                                      aki_first_component(walk->property) + i, row);
        field = aki_next_field(field, walk->bits[i]);
    }
}

// The worst of some rotations in all their rows.
typedef struct rotation_extremes {
    double gap;    // how far below 1 the dot product of two neighbouring rows gets
    double excess; // how far from 1 a squared length gets
} rotation_extremes;

static void widen_extremes(rotation_extremes *worst, const channel_walk *walk) {
    float before[4] = {0};
    for (uint32_t row = 0; row < walk->clip->compressed->parts.row_count; row++) {
        float value[4] = {0};
        read_value(walk, row, value);
        worst->excess = aki_max(worst->excess, fabs(aki_rotation_dot(value, value) - 1));
        aki_make_unit(value);
        if (row > 0) {
            worst->gap = aki_max(worst->gap, aki_align_rotation(before, value));
        }
        memcpy(before, value, sizeof value);
    }
}

void aki_fill_compressed_lanes(ak_binding *binding, aki_compressed_lanes *lanes,
                               const aki_ground *ground) {
    rotation_extremes worst = {0};
    channel_walk walk = {.clip = binding->clip, .skeleton = binding->skeleton, .ground = ground};
    while (next_moving(&walk)) {
        float *least = (float *)binding->groups[walk.slot / AKI_BLOCK][walk.property].still;
        aki_field field = walk.field;
        for (uint32_t i = 0; i < aki_property_width(walk.property); i++) {
            least[i * AKI_BLOCK + walk.slot % AKI_BLOCK] =
                walk.bits[i] != AKI_IDENTITY_COMPONENT
                    ? binding->clip->compressed->parts.numbers[field.number]
                    : aki_identity_component(aki_first_component(walk.property) + i);
            field = aki_next_field(field, walk.bits[i]);
        }
        if (walk.property == AKI_ROTATION) {
            widen_extremes(&worst, &walk);
        }
    }
    const aki_compressed_parts *parts = &binding->clip->compressed->parts;
    binding->timeline.keys = (ak_keys){.count = parts->row_count, .times = parts->times};
    binding->timeline.slerp_terms = aki_count_slerp_terms(binding->clip, worst.gap, false);
    lanes->is_near_unit = worst.excess < 0.007;
    binding->compressed = lanes;
}
