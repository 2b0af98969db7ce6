// base/geometry.h in floats, with a character in each lane. Include a lane type first.
//
// A test is a lane that is negative where it holds. Code may skip what no lane needs, but must then
// choose by the same test, so that a character's bits never depend on its neighbours.
#pragma once

#include "solve/orientation.h"

#define HALF_TURN 3.14159265F
#define LEAST_SQUARE 1e-36F // of a length that has a direction

// Numbers -----------------------------------------------------------------------------------------

#define where lane_where_negative

static inline lane either(lane test, lane other) {
    return where(test, test, other);
}

static inline lane both(lane test, lane other) {
    return where(test, other, test);
}

// It holds where the test was NaN.
static inline lane unless(lane test) {
    return where(test, lane_splat(1), lane_splat(-1));
}

static inline bool any(lane test) {
    return !lane_all_negative(unless(test));
}

static inline lane magnitude(lane value) {
    return lane_max(value, -value);
}

static inline lane least(lane a, lane b) {
    return -lane_max(-a, -b);
}

static inline lane positive_part(lane value) {
    return lane_max(value, lane_splat(0));
}

static inline lane sign_of(lane value) {
    return where(value, lane_splat(-1), lane_splat(1));
}

// NaN becomes `low`.
static inline lane clamp(lane value, lane low, lane high) {
    return least(lane_max(value, low), high);
}

static inline lane clamp01(lane value) {
    return clamp(value, lane_splat(0), lane_splat(1));
}

static inline lane smooth01(lane value) {
    lane t = clamp01(value);
    return t * t * (3.0F - 2.0F * t);
}

static inline lane smoothstep(float from, float to, lane value) {
    return smooth01((value - from) * (1 / (to - from)));
}

// atan2, by the series about the nearest eighth of a turn.
static inline lane angle_of(lane y, lane x) {
    lane flat = magnitude(y) - magnitude(x);
    lane small = least(magnitude(x), magnitude(y));
    lane large = lane_max(lane_max(magnitude(x), magnitude(y)), lane_splat(LEAST_SQUARE));
    lane near_axis = small - 0.41421356F * large;
    lane z = where(near_axis, small, small - large) / where(near_axis, large, small + large);
    lane z2 = z * z;
    lane z4 = z2 * z2;
    lane low = (z2 * (1.0F / 5) - 1.0F / 3) + z4 * (z2 * (1.0F / 9) - 1.0F / 7);
    lane high = (z2 * (1.0F / 13) - 1.0F / 11) - z4 * (1.0F / 15);
    lane angle = z + z * z2 * (low + z4 * z4 * high);
    angle = where(near_axis, angle, angle + HALF_TURN / 4);
    angle = where(-flat, HALF_TURN / 2 - angle, angle);
    angle = where(x, HALF_TURN - angle, angle);
    return where(y, -angle, angle);
}

typedef struct half_angle {
    lane sine, cosine;
} half_angle;

// For angles of up to a little over a half turn, either way.
static inline half_angle halve(lane radians) {
    lane x = radians * 0.5F;
    lane x2 = x * x;
    lane x4 = x2 * x2;
    lane odd = (x2 * (1.0F / 120) - 1.0F / 6) +
               x4 * ((x2 * (1.0F / 362880) - 1.0F / 5040) +
                     x4 * (x2 * (1.0F / 6227020800.0F) - 1.0F / 39916800.0F));
    lane even =
        (x2 * (1.0F / 24) - 0.5F) + x4 * ((x2 * (1.0F / 40320) - 1.0F / 720) +
                                          x4 * (x2 * (1.0F / 479001600.0F) - 1.0F / 3628800));
    return (half_angle){x + x * x2 * odd, 1.0F + x2 * even};
}

// Vectors -----------------------------------------------------------------------------------------

typedef struct vec {
    lane x, y, z;
} vec;

#define NOWHERE ((vec){lane_splat(0), lane_splat(0), lane_splat(0)})

static inline vec splat_vec(aki_vec v) {
    return (vec){lane_splat((float)v.x), lane_splat((float)v.y), lane_splat((float)v.z)};
}

static inline vec vec_where(lane test, vec then, vec otherwise) {
    return (vec){where(test, then.x, otherwise.x), where(test, then.y, otherwise.y),
                 where(test, then.z, otherwise.z)};
}

static inline vec add(vec a, vec b) {
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec sub(vec a, vec b) {
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec times(vec v, lane factor) {
    return (vec){v.x * factor, v.y * factor, v.z * factor};
}

static inline vec scaled(vec v, vec factors) {
    return (vec){v.x * factors.x, v.y * factors.y, v.z * factors.z};
}

static inline lane dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline lane length_of(vec v) {
    return lane_sqrt(dot(v, v));
}

static inline vec across(vec v, vec unit) {
    return sub(v, times(unit, dot(v, unit)));
}

// A unit vector, or zero when `v` has no direction.
static inline vec direction(vec v) {
    lane squared = dot(v, v);
    return times(v, where(LEAST_SQUARE - squared, 1.0F / lane_sqrt(squared), lane_splat(0)));
}

static inline lane has_no_direction(vec unit) {
    return dot(unit, unit) - 0.5F;
}

static inline vec direction_or(vec v, vec fallback) {
    return vec_where(LEAST_SQUARE - dot(v, v), direction(v), fallback);
}

static inline vec perpendicular(vec unit) {
    vec other = vec_where(magnitude(unit.x) - 0.7F, splat_vec((aki_vec){1, 0, 0}),
                          splat_vec((aki_vec){0, 1, 0}));
    return direction_or(cross(unit, other), splat_vec((aki_vec){0, 0, 1}));
}

// The direction of `v`, or without one some direction at right angles to `unit`.
static inline vec direction_across(vec v, vec unit) {
    lane has_length = LEAST_SQUARE - dot(v, v);
    v = direction(v);
    return lane_all_negative(has_length) ? v : vec_where(has_length, v, perpendicular(unit));
}

// Rotations ---------------------------------------------------------------------------------------

typedef struct quat {
    vec v;
    lane w;
} quat;

#define NO_TURN ((quat){NOWHERE, lane_splat(1)})

static inline quat quat_where(lane test, quat then, quat otherwise) {
    return (quat){vec_where(test, then.v, otherwise.v), where(test, then.w, otherwise.w)};
}

// `b`, then `a`.
static inline quat compose(quat a, quat b) {
    return (quat){add(add(times(b.v, a.w), times(a.v, b.w)), cross(a.v, b.v)),
                  a.w * b.w - dot(a.v, b.v)};
}

static inline quat inverse(quat unit) {
    return (quat){{-unit.v.x, -unit.v.y, -unit.v.z}, unit.w};
}

static inline vec rotate(quat unit, vec v) {
    vec twice = cross(add(unit.v, unit.v), v);
    return add(add(v, times(twice, unit.w)), cross(unit.v, twice));
}

static inline lane squared_norm(quat q) {
    return dot(q.v, q.v) + q.w * q.w;
}

// Not finite for a quaternion without length.
static inline quat normalized(quat q) {
    lane factor = 1.0F / lane_sqrt(squared_norm(q));
    return (quat){times(q.v, factor), q.w * factor};
}

static inline quat about_axis(vec unit, lane radians) {
    half_angle half = halve(radians);
    return (quat){times(unit, half.sine), half.cosine};
}

// The same axis and a part of the angle, the short way round.
static inline quat part_of_turn(quat unit, lane part) {
    lane angle = 2.0F * angle_of(length_of(unit.v), magnitude(unit.w));
    return about_axis(direction(unit.v), sign_of(unit.w) * part * angle);
}

// The shortest turn from one unit vector to another, given their sum, which must have length.
static inline quat turn_past(vec from, vec halfway) {
    return normalized((quat){cross(from, halfway), dot(halfway, halfway) * 0.5F});
}

// The shortest turn from one direction to another; none if either has no length.
static inline quat turn_between(vec from, vec to) {
    from = direction(from);
    to = direction(to);
    vec halfway = add(from, to);
    quat turn = turn_past(from, halfway);
    lane opposite = dot(halfway, halfway) - 1e-12F;
    if (any(opposite)) {
        turn = quat_where(opposite, (quat){perpendicular(from), lane_splat(0)}, turn);
    }
    return quat_where(either(has_no_direction(from), has_no_direction(to)), NO_TURN, turn);
}

// How a scale acts on the axis of a turn.
static inline vec cofactors(vec scale) {
    return (vec){scale.y * scale.z, scale.z * scale.x, scale.x * scale.y};
}

static inline lane is_uneven(vec scale) {
    lane x = magnitude(scale.x);
    return (float)AKI_EVEN_ENOUGH * x -
           (magnitude(magnitude(scale.y) - x) + magnitude(magnitude(scale.z) - x));
}

// The same turn, seen in the mirrors of a scale. See orientation.h.
static inline quat reflect_turn(quat turn, vec scale) {
    vec signs = {sign_of(scale.x), sign_of(scale.y), sign_of(scale.z)};
    return (quat){scaled(turn.v, cofactors(signs)), turn.w};
}

// Spaces ------------------------------------------------------------------------------------------

// A joint in its parent's space.
typedef struct transform {
    vec translation;
    quat rotation;
    vec scale;
} transform;

static inline vec vector_to_parent(const transform *joint, vec v) {
    return rotate(joint->rotation, scaled(v, joint->scale));
}

static inline vec vector_from_parent(const transform *joint, vec v) {
    vec shrink = {1.0F / joint->scale.x, 1.0F / joint->scale.y, 1.0F / joint->scale.z};
    return scaled(rotate(inverse(joint->rotation), v), shrink);
}

static inline vec point_from_parent(const transform *joint, vec point) {
    return vector_from_parent(joint, sub(point, joint->translation));
}

static inline quat orientation_to_parent(const transform *joint, quat rotation) {
    return compose(joint->rotation, reflect_turn(rotation, joint->scale));
}

static inline quat orientation_from_parent(const transform *joint, quat rotation) {
    return reflect_turn(compose(inverse(joint->rotation), rotation), joint->scale);
}

// As aki_frame.
typedef struct frame {
    vec axes[3];
    vec position;
} frame;

static inline frame frame_of(const transform *joint) {
    vec v = joint->rotation.v;
    vec twice = add(v, v);
    vec w = times(twice, joint->rotation.w);
    vec x = {1.0F - (v.y * twice.y + v.z * twice.z), v.x * twice.y + w.z, v.x * twice.z - w.y};
    vec y = {v.x * twice.y - w.z, 1.0F - (v.x * twice.x + v.z * twice.z), v.y * twice.z + w.x};
    vec z = {v.x * twice.z + w.y, v.y * twice.z - w.x, 1.0F - (v.x * twice.x + v.y * twice.y)};
    return (frame){{times(x, joint->scale.x), times(y, joint->scale.y), times(z, joint->scale.z)},
                   joint->translation};
}

static inline vec vector_out(const frame *space, vec v) {
    return add(add(times(space->axes[0], v.x), times(space->axes[1], v.y)),
               times(space->axes[2], v.z));
}

static inline frame frame_out(const frame *outer, const frame *inner) {
    return (frame){{vector_out(outer, inner->axes[0]), vector_out(outer, inner->axes[1]),
                    vector_out(outer, inner->axes[2])},
                   add(vector_out(outer, inner->position), outer->position)};
}

static inline lane volume_of(const frame *space) {
    return dot(space->axes[0], cross(space->axes[1], space->axes[2]));
}

// Not finite when a scale of zero leaves no way in.
static inline vec point_in(const frame *space, vec point) {
    const vec *axes = space->axes;
    vec v = sub(point, space->position);
    vec inside = {dot(cross(axes[1], axes[2]), v), dot(cross(axes[2], axes[0]), v),
                  dot(cross(axes[0], axes[1]), v)};
    return times(inside, 1.0F / volume_of(space));
}

// The same angle, about the direction that the turn's axis has inside a frame.
static inline quat turn_in(const frame *space, quat turn) {
    const vec *axes = space->axes;
    vec axis = direction((vec){dot(axes[0], turn.v), dot(axes[1], turn.v), dot(axes[2], turn.v)});
    turn.v = times(axis, length_of(turn.v) * sign_of(volume_of(space)));
    return quat_where(has_no_direction(axis), NO_TURN, turn);
}
