// Maths on single numbers. The transcendental functions are made of +, -, * and / alone, because
// the C library's differ between machines in their last bits. Each is within 1e-14 of the truth.
#pragma once

#include <math.h>

#define AKI_TAU 6.283185307179586

// Angles are in whole turns, which reduce exactly where radians do not.
double aki_sin_turns(double turns);
double aki_cos_turns(double turns);

// For exponents from -1000 to 1000.
double aki_exp2(double exponent);

static inline double aki_exp(double exponent) {
    const double log2_of_e = 1.4426950408889634;
    return aki_exp2(exponent * log2_of_e);
}

// In radians, from -pi to pi; 0 at the origin.
double aki_atan2(double y, double x);

// fmin and fmax, except that each system decides for itself which of 0 and -0 those return.
static inline double aki_min(double a, double b) {
    return a < b || isnan(b) ? a : b;
}

static inline double aki_max(double a, double b) {
    return a > b || isnan(b) ? a : b;
}

static inline double aki_clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

// For weights: NaN and -0 become 0.
static inline double aki_clamp01(double value) {
    return value > 1 ? 1 : value > 0 ? value : 0;
}
