// base/geometry.h in floats, with a character in each lane. Include a lane type first.
#pragma once

#include "solve/lane_vectors.h"
#include "solve/orientation.h"

// Vectors -----------------------------------------------------------------------------------------

#define NOWHERE ((vec){ZERO, ZERO, ZERO})

static inline vec splat_vec(aki_vec v) {
    return (vec){lane_splat((float)v.x), lane_splat((float)v.y), lane_splat((float)v.z)};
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
    return times(v, where(squared > LEAST_SQUARE, 1.0F / lane_sqrt(squared), ZERO));
}

static inline test has_no_direction(vec unit) {
    return dot(unit, unit) < 0.5F;
}

static inline vec direction_or(vec v, vec fallback) {
    return vec_where(dot(v, v) > LEAST_SQUARE, direction(v), fallback);
}

static inline vec perpendicular(vec unit) {
    vec other = vec_where(magnitude(x_of(unit)) < 0.7F, splat_vec((aki_vec){1, 0, 0}),
                          splat_vec((aki_vec){0, 1, 0}));
    return direction_or(cross(unit, other), splat_vec((aki_vec){0, 0, 1}));
}

// The direction of `v`, or without one some direction at right angles to `unit`.
static inline vec direction_across(vec v, vec unit) {
    test has_length = dot(v, v) > LEAST_SQUARE;
    v = direction(v);
    return all(has_length) ? v : vec_where(has_length, v, perpendicular(unit));
}

// Rotations ---------------------------------------------------------------------------------------

typedef struct quat {
    vec v;
    lane w;
} quat;

#define NO_TURN ((quat){NOWHERE, ONE})

static inline quat quat_where(test holds, quat then, quat otherwise) {
    return (quat){vec_where(holds, then.v, otherwise.v), where(holds, then.w, otherwise.w)};
}

// `b`, then `a`.
static inline quat compose(quat a, quat b) {
    return (quat){add(add(times(b.v, a.w), times(a.v, b.w)), cross(a.v, b.v)),
                  a.w * b.w - dot(a.v, b.v)};
}

static inline quat inverse(quat unit) {
    return (quat){negated(unit.v), unit.w};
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
    test opposite = dot(halfway, halfway) < 1e-12F;
    if (any(opposite)) {
        turn = quat_where(opposite, (quat){perpendicular(from), ZERO}, turn);
    }
    return quat_where(has_no_direction(from) | has_no_direction(to), NO_TURN, turn);
}

// How a scale acts on the axis of a turn.
static inline vec cofactors(vec scale) {
    return (vec){y_of(scale) * z_of(scale), z_of(scale) * x_of(scale), x_of(scale) * y_of(scale)};
}

static inline test is_uneven(vec scale) {
    lane x = magnitude(x_of(scale));
    return (float)AKI_EVEN_ENOUGH * x <
           magnitude(magnitude(y_of(scale)) - x) + magnitude(magnitude(z_of(scale)) - x);
}

// The same turn, seen in the mirrors of a scale. See orientation.h.
static inline quat reflect_turn(quat turn, vec scale) {
    vec signs = {sign_of(x_of(scale)), sign_of(y_of(scale)), sign_of(z_of(scale))};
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
    vec shrink = reciprocals(joint->scale);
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
    vec x = {1.0F - (y_of(v) * y_of(twice) + z_of(v) * z_of(twice)),
             x_of(v) * y_of(twice) + z_of(w), x_of(v) * z_of(twice) - y_of(w)};
    vec y = {x_of(v) * y_of(twice) - z_of(w),
             1.0F - (x_of(v) * x_of(twice) + z_of(v) * z_of(twice)),
             y_of(v) * z_of(twice) + x_of(w)};
    vec z = {x_of(v) * z_of(twice) + y_of(w), y_of(v) * z_of(twice) - x_of(w),
             1.0F - (x_of(v) * x_of(twice) + y_of(v) * y_of(twice))};
    return (frame){
        {times(x, x_of(joint->scale)), times(y, y_of(joint->scale)), times(z, z_of(joint->scale))},
        joint->translation};
}

static inline vec vector_out(const frame *space, vec v) {
    return add(add(times(space->axes[0], x_of(v)), times(space->axes[1], y_of(v))),
               times(space->axes[2], z_of(v)));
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
    vec axis = {dot(axes[0], turn.v), dot(axes[1], turn.v), dot(axes[2], turn.v)};
    lane squared = dot(axis, axis);
    turn.v = times(axis, lane_sqrt(dot(turn.v, turn.v) / squared) * sign_of(volume_of(space)));
    return quat_where(squared > LEAST_SQUARE, turn, NO_TURN);
}
