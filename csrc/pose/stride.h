// A move of a model over the ground, in its own space: a turn about Y, and a shift.
#pragma once

#include "base/geometry.h"
#include "base/maths.h"

// A unit quaternion whose x and z are zero.
typedef struct aki_yaw {
    double y, w;
} aki_yaw;

#define AKI_NO_YAW ((aki_yaw){0, 1})

// The yaws of a moment are small, and need only a short series.
static inline aki_yaw aki_yaw_by(double radians) {
    double squared = radians * radians;
    if (squared < 1e-3) {
        return (aki_yaw){radians * (0.5 - squared * (1.0 / 48 - squared * (1.0 / 3840))),
                         1 - squared * (1.0 / 8 - squared * (1.0 / 384))};
    }
    aki_quat turn = aki_about_vector((aki_vec){0, radians, 0});
    return (aki_yaw){turn.v.y, turn.w};
}

// In radians, the short way round.
static inline double aki_yaw_angle(aki_yaw yaw) {
    double sine = yaw.w < 0 ? -yaw.y : yaw.y;
    double squared = sine * sine;
    return squared < 1e-3
               ? sine * (2 + squared * (1.0 / 3 + squared * (3.0 / 20 + squared * (5.0 / 56))))
               : 2 * aki_atan2(sine, fabs(yaw.w));
}

// A unit rotation, turned about its own Y. One step of Newton's method keeps it unit.
static inline aki_quat aki_yaw_within(aki_quat q, aki_yaw yaw) {
    double scale = 1.5 - aki_quat_dot(q, q) / 2;
    double y = yaw.y * scale;
    double w = yaw.w * scale;
    return (aki_quat){{q.v.x * w - q.v.z * y, q.v.y * w + q.w * y, q.v.z * w + q.v.x * y},
                      q.w * w - q.v.y * y};
}

static inline aki_yaw aki_yaw_then(aki_yaw first, aki_yaw second) {
    return (aki_yaw){first.y * second.w + first.w * second.y,
                     first.w * second.w - first.y * second.y};
}

static inline aki_yaw aki_yaw_back(aki_yaw yaw) {
    return (aki_yaw){-yaw.y, yaw.w};
}

static inline aki_vec aki_yawed(aki_yaw yaw, aki_vec v) {
    double cosine = 1 - 2 * yaw.y * yaw.y;
    double sine = 2 * yaw.y * yaw.w;
    return (aki_vec){cosine * v.x + sine * v.z, v.y, cosine * v.z - sine * v.x};
}

// The same yaw as it looks from outside a scale, whose negative factors mirror it.
static inline aki_yaw aki_yaw_through(aki_vec scale, aki_yaw yaw) {
    return (scale.x < 0) != (scale.z < 0) ? aki_yaw_back(yaw) : yaw;
}

typedef struct aki_stride {
    aki_yaw turn;
    aki_vec shift;
} aki_stride;

#define AKI_NO_STRIDE ((aki_stride){{0, 1}, {0, 0, 0}})

// Where it takes a point of the model.
static inline aki_vec aki_stride_point(aki_stride stride, aki_vec point) {
    return aki_add(stride.shift, aki_yawed(stride.turn, point));
}

// `first`, and then `second` from where that left the model.
static inline aki_stride aki_stride_then(aki_stride first, aki_stride second) {
    return (aki_stride){aki_yaw_then(first.turn, second.turn),
                        aki_stride_point(first, second.shift)};
}

// The one that must follow `from` to end where `to` does.
static inline aki_stride aki_stride_between(aki_stride from, aki_stride to) {
    aki_yaw back = aki_yaw_back(from.turn);
    return (aki_stride){aki_yaw_then(back, to.turn),
                        aki_yawed(back, aki_sub(to.shift, from.shift))};
}

static inline aki_stride aki_stride_back(aki_stride stride) {
    return aki_stride_between(stride, AKI_NO_STRIDE);
}
