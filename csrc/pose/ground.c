#include "pose/ground.h"

static void sample_root(const ak_binding *binding, const aki_ground *ground, ak_time time,
                        aki_vec *position, aki_quat *rotation) {
    float values[AKI_SCALE][4] = {{0}};
    for (aki_property property = 0; property < AKI_SCALE; property++) {
        const aki_loose_channel *channel = ground->channels[property];
        if (channel != NULL) {
            aki_sample_joint(binding->clip, binding->skeleton, *channel, time, values[property]);
        } else {
            aki_read_slot(binding->skeleton->rest_pose, binding->skeleton->slot_of[binding->root],
                          property, values[property]);
        }
    }
    *position = aki_point_out(&ground->parent, aki_vec_from_floats(values[AKI_TRANSLATION]));
    *rotation = aki_compose(ground->parent.rotation, aki_quat_from_floats(values[AKI_ROTATION]));
}

void aki_ground_init(aki_ground *ground, const ak_binding *binding) {
    const ak_skeleton *skeleton = binding->skeleton;
    ground->parent = AKI_SAME_FRAME;
    for (int32_t joint = binding->root; (joint = skeleton->parents[joint]) >= 0;) {
        aki_frame above = aki_rest_frame(skeleton, (uint32_t)joint);
        ground->parent = aki_frame_out(&above, &ground->parent);
    }
    if (!aki_frame_invert(&ground->parent, &ground->to_parent)) {
        ground->to_parent = (aki_frame){.rotation = aki_inverse(ground->parent.rotation)};
    }
    for (uint32_t i = 0; i < binding->loose_count; i++) {
        const aki_loose_channel *channel = &binding->loose[i];
        if (channel->slot == skeleton->slot_of[binding->root] && channel->property != AKI_SCALE) {
            ground->channels[channel->property] = channel;
        }
    }
    sample_root(binding, ground, 0, &ground->start, &ground->start_rotation);
}

// The part about Y of the turn from the first frame.
static aki_quat heading(const aki_ground *ground, aki_quat rotation) {
    aki_quat turn = aki_compose(rotation, aki_inverse(ground->start_rotation));
    return aki_normalized((aki_quat){{0, turn.v.y, 0}, turn.w});
}

aki_stride aki_stride_at(const ak_binding *binding, ak_time time) {
    const aki_ground *ground = binding->ground;
    aki_vec position;
    aki_quat rotation;
    sample_root(binding, ground, time, &position, &rotation);
    aki_quat turn = heading(ground, rotation);
    aki_vec shift = aki_sub(position, aki_rotate(turn, ground->start));
    return (aki_stride){turn, {shift.x, 0, shift.z}};
}

void aki_take_out_stride(const aki_ground *ground, aki_property property, float value[4]) {
    double left[4] = {0};
    if (property == AKI_TRANSLATION) {
        aki_vec position = aki_point_out(&ground->parent, aki_vec_from_floats(value));
        aki_vec travel = {position.x - ground->start.x, 0, position.z - ground->start.z};
        aki_vec in_place =
            aki_sub(aki_vec_from_floats(value), aki_vector_out(&ground->to_parent, travel));
        aki_vec_to(aki_length(in_place) <= (double)AK_MAX_MAGNITUDE ? in_place
                                                                    : aki_vec_from_floats(value),
                   left);
    } else {
        aki_quat rotation = aki_compose(ground->parent.rotation, aki_quat_from_floats(value));
        rotation = aki_compose(aki_inverse(heading(ground, rotation)), rotation);
        aki_quat_to(aki_compose(ground->to_parent.rotation, rotation), left);
    }
    for (int i = 0; i < 4; i++) {
        value[i] = (float)left[i];
    }
}
