// Which way a limb bends, for limbs of any number of bones. Include a lane type first.
//
// A limb that is clearly bent keeps its plane. A nearly straight one says little, and what it says
// reverses as it passes through straight, so there the usual hinge gradually takes over.
#pragma once

#include "solve/lane_geometry.h"

// In radians.
#define NEARLY_STRAIGHT 0.35F
#define OVEREXTENDED 0.45F // a knee bent backward by up to this is taken forward,
#define REVERSED 0.7F      // and one bent by this is meant to be

// The sine of the angle from the limb's line within which a pole loses its hold.
#define POLE_IN_LINE 0.02F

// A part of a swivel has to jump where the short way round changes sides. That is put a little past
// a half turn, so that a pole straight behind the elbow is not on the edge.
#define LONGEST_SWIVEL (1.06F * HALF_TURN)

typedef struct bending {
    vec line;  // unit
    vec bend;  // the axis that the limb is bent about, times the angle
    lane more; // radians that it is to bend further
    lane weight, pole_weight;
    vec usual;    // the hinge at rest: unit, or zero
    bool is_knee; // which bends one way only
} bending;

// Mirrors the bend of a knee that a clip has pushed past straight. A fade, and a knee on its way to
// being reversed, go round the side, since through the middle the leg would be too long.
static inline vec take_forward(const bending *limb, vec usual, lane angle) {
    lane past = positive_part(-dot(limb->bend, usual));
    lane part = clamp01(limb->weight + clamp01(limb->more / past)) *
                clamp01((REVERSED - angle) * (1 / (REVERSED - OVEREXTENDED)));
    vec bend = add(limb->bend, times(usual, 2.0F * past * part));
    return add(bend, times(cross(limb->line, usual), 2.0F * past * part * (1.0F - part)));
}

static inline vec mix_hinges(const bending *limb, lane angle) {
    vec usual = across(limb->usual, limb->line);
    usual = direction_across(vec_where(dot(usual, usual) < 1e-12F, NOWHERE, usual), limb->line);
    vec bend = limb->is_knee ? take_forward(limb, usual, angle) : limb->bend;

    // The usual hinge counts for no more than the bend to be added, so that a small correction
    // leaves the plane alone. A pole needs a steady hinge even on a limb that stays straight.
    lane room = positive_part(NEARLY_STRAIGHT - angle);
    lane pull = clamp(limb->more, limb->pole_weight * room, room);
    vec hinge = add(bend, times(usual, pull));

    // Bent backward, the two would cancel and the limb would flip. Take it round the side instead.
    lane backward = positive_part(-dot(bend, usual));
    lane aside = 2.0F * pull * backward * backward /
                 lane_max(pull * pull + backward * backward, lane_splat(LEAST_SQUARE));
    hinge = across(add(hinge, times(cross(limb->line, usual), aside)), limb->line);
    return vec_where(dot(hinge, hinge) > 1e-24F, direction(hinge), usual);
}

// The unit axis, across the line, to bend about.
static inline vec choose_hinge(const bending *limb) {
    lane angle = length_of(limb->bend);
    vec own = times(limb->bend, 1.0F / angle);
    test is_clear = angle > REVERSED;
    return all(is_clear) ? own : vec_where(is_clear, own, mix_hinges(limb, angle));
}

// Radians about `line` that take the side that the limb bulges to toward the pole. All three
// vectors are unit, but for a pole without direction.
static inline lane swivel_angle(vec line, vec hinge, vec pole, lane weight, test *in_line) {
    vec bulge = cross(line, hinge);
    vec wanted = across(pole, line);
    lane hold = length_of(wanted) * (1 / POLE_IN_LINE);
    *in_line = hold < 1.0F;
    lane angle = angle_of(dot(cross(bulge, wanted), line), dot(bulge, wanted));
    angle = where(angle < LONGEST_SWIVEL - 2 * HALF_TURN, angle + 2 * HALF_TURN, angle);
    return weight * clamp01(hold) * angle;
}
