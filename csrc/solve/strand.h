// A chain of joints seen as a line of points, for the modifiers that reshape one.
#pragma once

#include "solve/posture.h"

typedef struct aki_strand {
    aki_posture posture;
    const uint32_t *joints; // each the parent of the next
    uint32_t count;
    aki_frame base; // the first joint's parent, in the space of the points
} aki_strand;

// `model` is model space in the space of the points.
aki_strand aki_strand_of(aki_posture posture, const uint32_t *joints, uint32_t count,
                         const aki_frame *model);

// Writes where each joint is, and returns the length of the line through them.
double aki_strand_points(const aki_strand *strand, aki_vec *points);

// Turns each bone the short way to lie as it does between the points, and with `stretch` gives it
// that length too. The first joint stays where it is.
void aki_strand_reshape(const aki_strand *strand, const aki_vec *points, bool stretch);
