#include "base/geometry.h"

#include "base/maths.h"

aki_vec aki_perpendicular(aki_vec unit) {
    aki_vec across = fabs(unit.x) < 0.7 ? (aki_vec){1, 0, 0} : (aki_vec){0, 1, 0};
    return aki_direction(aki_cross(unit, across), (aki_vec){0, 0, 1});
}

double aki_angle_between(aki_vec a, aki_vec b) {
    return aki_atan2(aki_length(aki_cross(a, b)), aki_dot(a, b));
}

aki_quat aki_about_axis(aki_vec unit_axis, double radians) {
    double half_in_turns = radians / (2 * AKI_TAU);
    return (aki_quat){aki_times(unit_axis, aki_sin_turns(half_in_turns)),
                      aki_cos_turns(half_in_turns)};
}

aki_quat aki_turn_between(aki_vec from, aki_vec to) {
    const aki_vec none = {0, 0, 0};
    from = aki_direction(from, none);
    to = aki_direction(to, none);
    if (aki_dot(from, from) == 0 || aki_dot(to, to) == 0) {
        return AKI_NO_ROTATION;
    }
    return aki_turn_between_units(from, to);
}

double aki_turn_angle(aki_quat unit) {
    return 2 * aki_atan2(aki_length(unit.v), fabs(unit.w));
}

aki_quat aki_part_of_turn(aki_quat unit, double part) {
    if (part == 1) {
        return unit;
    }
    aki_vec axis = aki_direction(unit.v, (aki_vec){1, 0, 0});
    return aki_about_axis(axis, (unit.w < 0 ? -part : part) * aki_turn_angle(unit));
}

bool aki_frame_invert(const aki_frame *frame, aki_frame *inverse) {
    const aki_vec *axes = frame->axes;
    aki_vec x = aki_cross(axes[1], axes[2]);
    aki_vec y = aki_cross(axes[2], axes[0]);
    aki_vec z = aki_cross(axes[0], axes[1]);
    double volume = aki_dot(axes[0], x);
    if (!(fabs(volume) > 1e-100 && fabs(volume) < 1e100)) {
        return false;
    }
    aki_frame result = {
        .axes = {aki_times((aki_vec){x.x, y.x, z.x}, 1 / volume),
                 aki_times((aki_vec){x.y, y.y, z.y}, 1 / volume),
                 aki_times((aki_vec){x.z, y.z, z.z}, 1 / volume)},
        .rotation = aki_inverse(frame->rotation),
    };
    result.position = aki_times(aki_vector_out(&result, frame->position), -1);
    *inverse = result;
    return true;
}
