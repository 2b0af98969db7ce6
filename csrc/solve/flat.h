// A point or a way on a plane.
#pragma once

#include <math.h>

// It has +, - and * with another or with a number. Alignment is a double's, as a modifier's state
// is.
typedef double aki_flat __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double))));

#define AKI_NO_WAY ((aki_flat){0, 0})

static inline double aki_flat_dot(aki_flat a, aki_flat b) {
    aki_flat products = a * b;
    return products[0] + products[1];
}

static inline double aki_flat_squared(aki_flat way) {
    return aki_flat_dot(way, way);
}

static inline double aki_flat_length(aki_flat way) {
    return sqrt(aki_flat_squared(way));
}

// A unit way, or `fallback` when this one has no direction.
static inline aki_flat aki_flat_direction(aki_flat way, aki_flat fallback) {
    double length = aki_flat_length(way);
    return length > 1e-150 && length < INFINITY ? way / length : fallback;
}
