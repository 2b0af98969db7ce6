// Fitting cubics to a ground's strides, and to the channels that those are taken out of.
#include "base/maths.h"
#include "pose/ground_joints.h"

// A held channel needs a piece for every key of the travel too. Beyond so many more than its own,
// the memory would grow with joints times keys.
#define SPARE_PIECES 128

// For the strides, and again for all held channels together. A piece is several times the size of
// its keys, and the play that binds a long capture must not stall on fitting them all.
#define MOST_PIECES 16384

ak_time aki_next_key_above(const aki_ground *ground, int32_t slot, aki_property property,
                           ak_time time) {
    ak_time next = ground->clip->length;
    for (; slot >= 0 && slot != ground->fixed_slot; slot = aki_parent_slot(ground, slot)) {
        const ak_keys *keys = ground->joints[slot].keys[property];
        if (keys != NULL && time < keys->times[keys->count - 1]) {
            ak_time key =
                keys->times[time < keys->times[0] ? 0 : aki_find_segment(keys, time).from + 1];
            next = key < next ? key : next;
        }
    }
    return next;
}

typedef struct fitted {
    const aki_ground *ground;
    aki_loose_channel channel; // without keys, for the strides
} fitted;

static ak_time next_key(const void *context, ak_time time) {
    const fitted *of = context;
    int32_t own = of->channel.keys != NULL ? (int32_t)of->channel.slot : -1;
    ak_time next = of->ground->clip->length;
    for (aki_property property = 0; property < AKI_JOINT_PROPERTIES; property++) {
        ak_time travel_key =
            aki_next_key_above(of->ground, aki_travelling_slot(of->ground), property, time);
        ak_time own_key = aki_next_key_above(of->ground, own, property, time);
        next = travel_key < next ? travel_key : next;
        next = own_key < next ? own_key : next;
    }
    return next;
}

static void sample_stride(const void *context, ak_time time, double *numbers) {
    aki_stride stride = aki_work_out_stride(((const fitted *)context)->ground, time);
    numbers[0] = stride.turn.y;
    numbers[1] = stride.turn.w;
    aki_vec_to(stride.shift, numbers + 2);
}

bool aki_fit_strides(const ak_allocator *allocator, aki_ground *ground) {
    aki_cubics_source source = {
        .context = &(fitted){.ground = ground},
        .sample = sample_stride,
        .next_key = next_key,
        .width = AKI_STRIDE_NUMBERS,
        .turn_width = 2,
        .reach = aki_length(ground->carriers[AKI_LOWER_CARRIER].start),
        .most_pieces = MOST_PIECES,
    };
    ground->strides = aki_fit_cubics(allocator, &source);
    return ground->strides != NULL;
}

static void sample_channel(const void *context, ak_time time, double *numbers) {
    const fitted *of = context;
    float value[4] = {0};
    aki_ground_cursor cursor;
    aki_ground_seek(of->ground, time, &cursor);
    aki_work_out_in_place(&cursor, &of->channel, value);
    for (int i = 0; i < 4; i++) {
        numbers[i] = value[i];
    }
}

// What is left of a translation is no more exact than the largest of its keys.
static double largest_key(const ak_keys *keys) {
    float largest = 0;
    for (size_t i = 0; i < (size_t)keys->count * keys->width; i++) {
        largest = (float)aki_max(largest, fabsf(keys->values[i]));
    }
    return largest;
}

static aki_cubics *fit_channel(const ak_allocator *allocator, const aki_ground *ground,
                               aki_loose_channel channel, uint32_t pieces_left) {
    bool turns = channel.property == AKI_ROTATION;
    uint32_t most_pieces = 2 * channel.keys->count + SPARE_PIECES;
    aki_cubics_source source = {
        .context = &(fitted){ground, channel},
        .sample = sample_channel,
        .next_key = next_key,
        .width = aki_property_width(channel.property),
        .turn_width = turns ? 4 : 0,
        .reach = turns || pieces_left == 0 ? 0 : largest_key(channel.keys),
        .most_pieces = most_pieces < pieces_left ? most_pieces : pieces_left,
    };
    return aki_fit_cubics(allocator, &source);
}

bool aki_fit_held_channels(const ak_allocator *allocator, aki_ground *ground) {
    uint32_t pieces_left = MOST_PIECES;
    for (uint32_t slot = 0; slot < ground->joint_count; slot++) {
        aki_ground_joint *joint = &ground->joints[slot];
        for (aki_property property = 0; property < AKI_JOINT_PROPERTIES; property++) {
            aki_loose_channel channel = {joint->keys[property], slot, property};
            if (channel.keys == NULL || !aki_ground_holds(ground, slot, property)) {
                continue;
            }
            joint->in_place[property] = fit_channel(allocator, ground, channel, pieces_left);
            if (joint->in_place[property] == NULL) {
                return false;
            }
            pieces_left -= joint->in_place[property]->count;
        }
    }
    return true;
}
