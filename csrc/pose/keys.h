// What keys mean: their checks, and their value at a time, one channel at a time. The packed form
// that the kernels read (binding.h) is made from these values.
#pragma once

#include "animkit/assets.h"

#include <math.h>

bool aki_check_values(ak_error *error, const char *what, const float *values, size_t count);
bool aki_check_rotations(ak_error *error, const float *rotations, size_t count);
bool aki_check_transform(ak_error *error, const ak_transform *transform);
bool aki_check_keys(ak_error *error, const ak_keys *keys);

static inline double aki_rotation_dot(const float a[4], const float b[4]) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2] + (double)a[3] * b[3];
}

// A rotation that is unit to within rounding keeps its bits, so doing this twice changes nothing.
void aki_make_unit(float rotation[4]);

// Exporters leave the likes of 1e-20 in place of a rotation's zeros. Their products are subnormal,
// and each of those costs a processor as much as a whole joint.
static inline float aki_flush_to_zero(float component) {
    return component > -1e-9F && component < 1e-9F ? 0 : component;
}

static inline ak_easing aki_key_easing(const ak_keys *keys, uint32_t key) {
    return keys->easing_count == 0 ? (ak_easing){0}
                                   : keys->easings[keys->easing_count == 1 ? 0 : key];
}

static inline int aki_compare_easings(ak_easing a, ak_easing b) {
    return a.curve != b.curve           ? a.curve - b.curve
           : a.direction != b.direction ? a.direction - b.direction
                                        : (a.parameter > b.parameter) - (a.parameter < b.parameter);
}

void aki_sort_times(ak_time *times, size_t count);

// How many of the segments between keys follow `curve`.
uint32_t aki_count_segments(const ak_keys *keys, ak_curve curve);

// Where a time falls. On a key, or outside them all, `to` is `from`.
typedef struct aki_segment {
    uint32_t from;
    uint32_t to;
    double fraction; // of the way from one to the other, with the earlier key's easing applied
} aki_segment;

// Reads only the times and the easings.
aki_segment aki_find_segment(const ak_keys *keys, ak_time time);

// The same, but quicker if the time lies just after that key. The guess may be any number.
static inline aki_segment aki_guess_segment(const ak_keys *keys, ak_time time, uint32_t key) {
    const ak_time *times = keys->times;
    if (key >= keys->count - 1 || time <= times[key] || time >= times[key + 1] ||
        keys->easing_count > 0) {
        return aki_find_segment(keys, time);
    }
    double fraction = (double)(time - times[key]) / (double)(times[key + 1] - times[key]);
    return (aki_segment){key, key + 1, fraction};
}

// Rx * Ry * Rz, from degrees. `rotation` may be `angles`.
void aki_euler_rotation(const double angles[3], double rotation[4]);

// One number of the value.
double aki_sample_number(const ak_keys *keys, ak_time time, uint32_t component);

// Write `keys->width` numbers, and a unit quaternion. Rotations of width 3 are Euler angles.
void aki_sample_numbers(const ak_keys *keys, ak_time time, float *out);
void aki_sample_rotation(const ak_keys *keys, ak_time time, bool nlerp, float out[4]);

// A cubic Hermite curve. Its slopes are changes over its whole length.
typedef struct aki_spline {
    float from[4];
    float to[4];
    float leaving[4];
    float arriving[4];
} aki_spline;

// What cubic keys, up to 4 wide, do between two times that have no key between them.
aki_spline aki_spline_between(const ak_keys *keys, ak_time start, ak_time end);

// Slerp weighs its far end by sin(t a) / sin(a), which is a power series in cos(a) - 1 that starts
// with t (Eberly, "A Fast and Accurate Algorithm for Computing SLERP"). This is the ratio of
// coefficient `n` to the one before. The series needs no trigonometry and is exact at a = 0.
static inline double aki_slerp_ratio(double t, uint32_t n) {
    return (t * t - n * n) * (1.0 / (n * (2 * n + 1))); // the division need not wait for t
}

typedef struct aki_slerp_weights {
    double from, to;
} aki_slerp_weights;

// Sums that series for both ends, to a float's precision. `cosine` is not negative.
static inline aki_slerp_weights aki_weigh_slerp(double t, double cosine) {
    aki_slerp_weights sum = {1 - t, t};
    aki_slerp_weights term = sum;
    uint32_t n = 1;
    do {
        term.from *= aki_slerp_ratio(1 - t, n) * (cosine - 1);
        term.to *= aki_slerp_ratio(t, n++) * (cosine - 1);
        sum = (aki_slerp_weights){sum.from + term.from, sum.to + term.to};
    } while ((fabs(term.from) + fabs(term.to)) * (1 - cosine) > 1e-8);
    return sum;
}
