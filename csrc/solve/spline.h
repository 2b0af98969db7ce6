#pragma once

#include "animkit/spline.h"
#include "base/object.h"

// A segment's squared speed, as a polynomial in the fraction of it. Whatever the width, this is all
// that measuring needs.
typedef struct aki_squared_speed {
    double coefficients[5];
} aki_squared_speed;

struct ak_spline {
    aki_object object;
    uint32_t width;
    uint32_t segment_count;
    bool closed;
    double length;

    // Each has one more than the segments, so a closed spline ends with its first point again.
    double *points;
    double *times;

    aki_squared_speed *speeds;
    double *distances; // from the start to each end of the pieces that segments are cut into
};

void aki_spline_at_distance(const ak_spline *spline, double distance, double *point);

// `value` brought into 0..period by whole periods; 0 if there is no period.
double aki_wrap(double value, double period);
