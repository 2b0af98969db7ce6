#include "pose/sum.h"

#include "pose/ground.h"

void aki_sample_loose(aki_term *term, size_t end_block) {
    const ak_binding *binding = term->cursor.binding;
    const aki_loose_channel *channel = binding->loose + term->next_loose;
    const aki_loose_channel *end = binding->loose + binding->loose_count;
    aki_ground_cursor travel;
    aki_ground_seek(binding->ground, term->cursor.time, &travel);
    for (; channel < end && channel->slot / AKI_BLOCK < end_block; channel++, term->next_loose++) {
        float value[4] = {0};
        if (binding->ground != NULL &&
            aki_ground_holds(binding->ground, channel->slot, channel->property)) {
            aki_sample_in_place(&travel, channel, value);
        } else {
            aki_sample_joint(binding->clip, binding->skeleton, *channel, term->cursor.time, value);
        }
        if (channel->property != AKI_ROTATION) {
            float rest[4] = {0};
            aki_read_slot(binding->skeleton->rest_pose, channel->slot, channel->property, rest);
            for (int axis = 0; axis < 3; axis++) {
                value[axis] -= rest[axis];
            }
        }
        aki_write_slot(term->sampled, channel->slot % (AKI_SECTION_BLOCKS * AKI_BLOCK),
                       channel->property, value);
    }
}
