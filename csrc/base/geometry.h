// Vectors, rotations and frames for the solvers. They are in double precision, which cglm lacks: a
// nearly straight limb loses half its digits to a square root, and world positions can be large.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct aki_vec {
    double x, y, z;
} aki_vec;

typedef struct aki_quat {
    aki_vec v;
    double w;
} aki_quat;

#define AKI_NO_ROTATION ((aki_quat){{0, 0, 0}, 1})

static inline aki_vec aki_vec_from(const double *numbers) {
    return (aki_vec){numbers[0], numbers[1], numbers[2]};
}

static inline aki_vec aki_vec_from_floats(const float *numbers) {
    return (aki_vec){numbers[0], numbers[1], numbers[2]};
}

static inline void aki_vec_to(aki_vec v, double *numbers) {
    numbers[0] = v.x;
    numbers[1] = v.y;
    numbers[2] = v.z;
}

static inline aki_vec aki_add(aki_vec a, aki_vec b) {
    return (aki_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline aki_vec aki_sub(aki_vec a, aki_vec b) {
    return (aki_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline aki_vec aki_times(aki_vec v, double factor) {
    return (aki_vec){v.x * factor, v.y * factor, v.z * factor};
}

static inline aki_vec aki_scaled(aki_vec v, aki_vec factors) {
    return (aki_vec){v.x * factors.x, v.y * factors.y, v.z * factors.z};
}

static inline aki_vec aki_lerp(aki_vec a, aki_vec b, double t) {
    return aki_add(a, aki_times(aki_sub(b, a), t));
}

static inline double aki_dot(aki_vec a, aki_vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline aki_vec aki_cross(aki_vec a, aki_vec b) {
    return (aki_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double aki_length(aki_vec v) {
    return sqrt(aki_dot(v, v));
}

// A unit vector, or `fallback` when `v` has no direction.
static inline aki_vec aki_direction(aki_vec v, aki_vec fallback) {
    double length = aki_length(v);
    return length > 1e-150 && length < INFINITY ? aki_times(v, 1 / length) : fallback;
}

// The part of `v` that is at right angles to a unit vector.
static inline aki_vec aki_across(aki_vec v, aki_vec unit) {
    return aki_sub(v, aki_times(unit, aki_dot(v, unit)));
}

// Some unit vector at right angles to a unit vector.
aki_vec aki_perpendicular(aki_vec unit);

// From 0 to pi, and accurate near both. 0 if either has no length.
double aki_angle_between(aki_vec a, aki_vec b);

static inline aki_quat aki_quat_from(const double *xyzw) {
    return (aki_quat){aki_vec_from(xyzw), xyzw[3]};
}

static inline aki_quat aki_quat_from_floats(const float *xyzw) {
    return (aki_quat){aki_vec_from_floats(xyzw), xyzw[3]};
}

static inline double aki_quat_dot(aki_quat a, aki_quat b) {
    return aki_dot(a.v, b.v) + a.w * b.w;
}

static inline void aki_quat_to(aki_quat q, double *xyzw) {
    aki_vec_to(q.v, xyzw);
    xyzw[3] = q.w;
}

// `b`, then `a`.
static inline aki_quat aki_compose(aki_quat a, aki_quat b) {
    aki_vec v = aki_add(aki_add(aki_times(b.v, a.w), aki_times(a.v, b.w)), aki_cross(a.v, b.v));
    return (aki_quat){v, a.w * b.w - aki_dot(a.v, b.v)};
}

static inline aki_quat aki_inverse(aki_quat unit) {
    return (aki_quat){aki_times(unit.v, -1), unit.w};
}

static inline aki_vec aki_rotate(aki_quat unit, aki_vec v) {
    aki_vec twice = aki_times(aki_cross(unit.v, v), 2);
    return aki_add(aki_add(v, aki_times(twice, unit.w)), aki_cross(unit.v, twice));
}

// No rotation for a quaternion without length.
static inline aki_quat aki_normalized(aki_quat q) {
    double length = sqrt(aki_quat_dot(q, q));
    return length > 1e-150 && length < INFINITY
               ? (aki_quat){aki_times(q.v, 1 / length), q.w / length}
               : AKI_NO_ROTATION;
}

aki_quat aki_about_axis(aki_vec unit_axis, double radians);

// A turn about a vector by its length in radians. Up to a right angle, it is a series in the
// squared length, which needs no root or division and is within 2e-10.
static inline aki_quat aki_about_vector(aki_vec turn) {
    double squared = aki_dot(turn, turn) / 4; // of half the angle
    if (!(squared < 0.62)) {
        return aki_about_axis(aki_times(turn, 1 / aki_length(turn)), aki_length(turn));
    }
    double sinc = 1;
    double cosine = 1;
    for (int n = 10; n > 0; n -= 2) {
        sinc = 1 - sinc * (squared * (1.0 / (n * (n + 1))));
        cosine = 1 - cosine * (squared * (1.0 / (n * (n - 1))));
    }
    return (aki_quat){aki_times(turn, sinc / 2), cosine};
}

// The shortest turn from one direction to another; none if either has no length.
aki_quat aki_turn_between(aki_vec from, aki_vec to);

static inline aki_quat aki_turn_between_units(aki_vec from, aki_vec to) {
    aki_vec halfway = aki_add(from, to);
    double squared = aki_dot(halfway, halfway);
    if (squared < 1e-18) {
        return (aki_quat){aki_perpendicular(from), 0};
    }
    // squared / 2 is 1 + cos, without its loss of digits near a half turn.
    return aki_normalized((aki_quat){aki_cross(from, halfway), squared / 2});
}

// From 0 to pi.
double aki_turn_angle(aki_quat unit);

// The same axis and a part of the angle, the short way round.
aki_quat aki_part_of_turn(aki_quat unit, double part);

static inline aki_quat aki_slerp(aki_quat from, aki_quat to, double t) {
    return aki_compose(from, aki_part_of_turn(aki_compose(aki_inverse(from), to), t));
}

// Where one space lies in another. The axes carry scale and shear; `rotation` is the product of the
// rotations alone.
typedef struct aki_frame {
    aki_vec axes[3];
    aki_vec position;
    aki_quat rotation;
} aki_frame;

#define AKI_SAME_FRAME ((aki_frame){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}, {{0, 0, 0}, 1}})

static inline aki_frame aki_frame_of(aki_vec position, aki_quat rotation, aki_vec scale) {
    aki_vec v = rotation.v;
    aki_vec twice = aki_times(v, 2);
    aki_vec w = aki_times(twice, rotation.w);
    aki_vec x = {1 - (v.y * twice.y + v.z * twice.z), v.x * twice.y + w.z, v.x * twice.z - w.y};
    aki_vec y = {v.x * twice.y - w.z, 1 - (v.x * twice.x + v.z * twice.z), v.y * twice.z + w.x};
    aki_vec z = {v.x * twice.z + w.y, v.y * twice.z - w.x, 1 - (v.x * twice.x + v.y * twice.y)};
    return (aki_frame){
        {aki_times(x, scale.x), aki_times(y, scale.y), aki_times(z, scale.z)}, position, rotation};
}

static inline aki_vec aki_vector_out(const aki_frame *frame, aki_vec v) {
    return aki_add(aki_add(aki_times(frame->axes[0], v.x), aki_times(frame->axes[1], v.y)),
                   aki_times(frame->axes[2], v.z));
}

// The inverse of aki_frame_of. False when the scale leaves none.
static inline bool aki_inverse_frame_of(aki_vec position, aki_quat rotation, aki_vec scale,
                                        aki_frame *inverse) {
    double volume = fabs(scale.x * scale.y * scale.z);
    if (!(volume > 1e-100 && volume < 1e100)) {
        return false;
    }
    aki_vec shrink = {1 / scale.x, 1 / scale.y, 1 / scale.z};
    aki_frame frame = aki_frame_of(position, aki_inverse(rotation), (aki_vec){1, 1, 1});
    frame.axes[0] = aki_scaled(frame.axes[0], shrink);
    frame.axes[1] = aki_scaled(frame.axes[1], shrink);
    frame.axes[2] = aki_scaled(frame.axes[2], shrink);
    frame.position = aki_times(aki_vector_out(&frame, position), -1);
    *inverse = frame;
    return true;
}

static inline aki_vec aki_point_out(const aki_frame *frame, aki_vec point) {
    return aki_add(aki_vector_out(frame, point), frame->position);
}

// `inner`, which is given inside `outer`, in the space that `outer` is given in.
static inline aki_frame aki_frame_out(const aki_frame *outer, const aki_frame *inner) {
    return (aki_frame){
        {aki_vector_out(outer, inner->axes[0]), aki_vector_out(outer, inner->axes[1]),
         aki_vector_out(outer, inner->axes[2])},
        aki_point_out(outer, inner->position),
        aki_compose(outer->rotation, inner->rotation),
    };
}

// False when a scale of zero leaves no way back.
bool aki_frame_invert(const aki_frame *frame, aki_frame *inverse);
