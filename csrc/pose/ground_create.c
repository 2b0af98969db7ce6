// Making a ground: which joints carry the travel, and which channels it is taken out of.
#include "base/memory.h"
#include "pose/constancy.h"
#include "pose/ground_joints.h"
#include "pose/matching.h"

#include <string.h>

static void list_channels(aki_ground *ground) {
    const ak_clip *clip = ground->clip;
    const ak_skeleton *skeleton = ground->skeleton;
    for (uint32_t slot = 0; slot < skeleton->joint_count; slot++) {
        for (aki_property property = 0; property < AKI_JOINT_PROPERTIES; property++) {
            aki_read_slot(skeleton->rest_pose, slot, property,
                          ground->joints[slot].first[property]);
        }
    }
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ak_channel *channel = &clip->channels[i];
        aki_property property = aki_channel_property(channel);
        int32_t joint = aki_match_target(clip, skeleton, channel->target);
        if (property != AKI_OTHER_PROPERTY && joint >= 0) {
            aki_loose_channel loose = {&channel->keys, skeleton->slot_of[joint], property};
            aki_ground_joint *keyed = &ground->joints[loose.slot];
            keyed->keys[property] = loose.keys;
            keyed->varies[property] = !aki_is_constant(skeleton, property, loose.keys);
            aki_sample_joint(clip, skeleton, loose, -1, keyed->first[property]);
        }
    }
}

// Any channel of the root's own counts.
static bool moves(const aki_ground_joint *joint, bool is_root, aki_property property) {
    return is_root ? joint->keys[property] != NULL : joint->varies[property];
}

static void choose_carriers(aki_ground *ground, int32_t root_slot) {
    int32_t lower = -1;
    int32_t upper = -1;
    int32_t fixed = root_slot;
    bool may_turn = false;
    for (int32_t slot = root_slot; slot >= 0; slot = aki_parent_slot(ground, slot)) {
        aki_ground_joint *joint = &ground->joints[slot];
        bool is_root = slot == root_slot;
        bool carries =
            moves(joint, is_root, AKI_TRANSLATION) || moves(joint, is_root, AKI_ROTATION);
        joint->in_chain = true;
        if (carries) {
            *(lower < 0 ? &lower : &upper) = slot;
        }
        if (carries || moves(joint, is_root, AKI_SCALE)) {
            fixed = aki_parent_slot(ground, slot);
        }
        may_turn |= joint->varies[AKI_ROTATION] || joint->varies[AKI_SCALE];
    }
    ground->axes |= may_turn ? 0 : AKI_KEEPS_TURN; // which spares every rotation the work
    ground->carriers[AKI_UPPER_CARRIER].slot = upper;
    ground->carriers[AKI_LOWER_CARRIER].slot = lower;
    ground->fixed_slot = -1;
    ground->fixed = aki_parent_in_clip(ground, fixed, 0);
    ground->fixed_slot = fixed;
}

// A keyed joint beside the chain, such as a foot that is not parented to its leg, has the model's
// travel taken out too. Slots have parents first.
static void choose_held_channels(aki_ground *ground, int32_t root_slot) {
    const aki_carrier *carriers = ground->carriers;
    for (int32_t slot = 0; slot < (int32_t)ground->skeleton->joint_count; slot++) {
        aki_ground_joint *joint = &ground->joints[slot];
        joint->held_by = aki_holder_above(ground, slot);
        bool carries =
            slot == carriers[AKI_UPPER_CARRIER].slot || slot == carriers[AKI_LOWER_CARRIER].slot;
        bool is_beside = !joint->in_chain && joint->held_by != AKI_LOWER_CARRIER &&
                         joint->keys[AKI_TRANSLATION] != NULL &&
                         carriers[AKI_LOWER_CARRIER].slot >= 0;
        if (carries || is_beside) {
            joint->held_by =
                slot == carriers[AKI_UPPER_CARRIER].slot ? AKI_UPPER_CARRIER : AKI_LOWER_CARRIER;
            joint->holds[AKI_TRANSLATION] =
                is_beside || moves(joint, slot == root_slot, AKI_TRANSLATION);
            joint->holds[AKI_ROTATION] =
                (is_beside || moves(joint, slot == root_slot, AKI_ROTATION)) &&
                !(ground->axes & AKI_KEEPS_TURN);
        }
    }
}

typedef struct carrier_turns {
    const aki_ground *ground;
    const aki_carrier *held;
} carrier_turns;

static aki_quat turn_at(const void *context, ak_time time) {
    const carrier_turns *of = context;
    return aki_compose(aki_place_in_clip(of->ground, of->held->slot, time).frame.rotation,
                       aki_inverse(of->held->start_rotation));
}

static ak_time next_rotation_key(const void *context, ak_time time) {
    const carrier_turns *of = context;
    return aki_next_key_above(of->ground, of->held->slot, AKI_ROTATION, time);
}

static bool prepare_carrier(const ak_allocator *allocator, const aki_ground *ground,
                            aki_carrier *held) {
    if (held->slot < 0) {
        return true;
    }
    aki_joint_place start = aki_place_in_clip(ground, held->slot, 0);
    held->start = start.frame.position;
    held->start_rotation = start.frame.rotation;
    if (!ground->joints[held->slot].holds[AKI_ROTATION]) {
        return true;
    }
    aki_turn_curve curve = {&(carrier_turns){ground, held}, turn_at, next_rotation_key};
    return aki_find_tumbles(allocator, &curve, &held->tumbles);
}

// Whether the pose has a held channel's first value at a time.
static bool is_at_first(const aki_ground *ground, aki_loose_channel channel, ak_time time) {
    const float *first = ground->joints[channel.slot].first[channel.property];
    float value[4] = {0};
    aki_ground_cursor cursor;
    aki_ground_seek(ground, time, &cursor);
    aki_work_out_in_place(&cursor, &channel, value);
    bool is_negated = channel.property == AKI_ROTATION && aki_rotation_dot(first, value) < 0;
    for (int i = 0; is_negated && i < 4; i++) {
        value[i] = -value[i];
    }
    return aki_same_value(ground->skeleton, channel.property, first, value);
}

// It looks at each key, and twice on the way to the next, which is enough to pin down a cubic.
static bool stays_at_first(const aki_ground *ground, aki_loose_channel channel) {
    static const double parts[] = {0, 0.31, 0.73}; // uneven, as Euler keys may hold whole turns
    const ak_keys *keys = channel.keys;
    for (uint32_t key = 0; key < keys->count; key++) {
        ak_time gap = key + 1 < keys->count ? keys->times[key + 1] - keys->times[key] : 0;
        for (size_t i = 0; i < AKI_COUNT_OF(parts); i++) {
            if (!is_at_first(ground, channel,
                             keys->times[key] + (ak_time)(parts[i] * (double)gap))) {
                return false;
            }
        }
    }
    return true;
}

// A root joint that only slides and turns on the ground has nothing left to play. Its own keys
// tell that only if nothing above it moves.
static void choose_frozen_channels(aki_ground *ground) {
    int32_t slot = aki_travelling_slot(ground);
    if (slot < 0 || aki_parent_slot(ground, slot) != ground->fixed_slot) {
        return;
    }
    aki_ground_joint *joint = &ground->joints[slot];
    for (aki_property property = 0; property < AKI_JOINT_PROPERTIES; property++) {
        aki_loose_channel channel = {joint->keys[property], (uint32_t)slot, property};
        joint->freezes[property] = joint->holds[property] && stays_at_first(ground, channel);
    }
}

static void finalize(aki_object *object) {
    const aki_ground *ground = (aki_ground *)object;
    for (aki_carrier_index i = AKI_UPPER_CARRIER; i < AKI_NO_CARRIER; i++) {
        aki_release(ground->carriers[i].tumbles);
    }
    aki_release(ground->strides);
    for (uint32_t slot = 0; slot < ground->joint_count; slot++) {
        for (aki_property property = 0; property < AKI_JOINT_PROPERTIES; property++) {
            aki_release(ground->joints[slot].in_place[property]);
        }
    }
}

aki_ground *aki_ground_create(const ak_allocator *allocator, const ak_clip *clip,
                              const ak_skeleton *skeleton, int32_t root, uint32_t axes) {
    aki_ground *ground = aki_object_create(
        allocator, sizeof *ground + skeleton->joint_count * sizeof(aki_ground_joint));
    if (ground == NULL) {
        return NULL;
    }
    ground->object.finalize = finalize;
    ground->clip = clip;
    ground->skeleton = skeleton;
    ground->joint_count = skeleton->joint_count;
    ground->axes = axes;
    int32_t root_slot = (int32_t)skeleton->slot_of[root];
    list_channels(ground);
    choose_carriers(ground, root_slot);
    choose_held_channels(ground, root_slot);
    if (!prepare_carrier(allocator, ground, &ground->carriers[AKI_UPPER_CARRIER]) ||
        !prepare_carrier(allocator, ground, &ground->carriers[AKI_LOWER_CARRIER]) ||
        !aki_fit_strides(allocator, ground)) {
        aki_release(ground);
        return NULL;
    }
    ground->lap = aki_stride_at(ground, clip->length);
    choose_frozen_channels(ground);
    if (!aki_fit_held_channels(allocator, ground)) {
        aki_release(ground);
        return NULL;
    }
    return ground;
}
