// A vector in each lane. Include a lane type first.
//
// With one lane, the vector's own three numbers share a register. The bits are the same.
#pragma once

#include "solve/lane_numbers.h"

#if LANES == 1
typedef four_floats vec; // the last means nothing

#define x_of(v) ((v)[0])
#define y_of(v) ((v)[1])
#define z_of(v) ((v)[2])

static inline vec vec_where(test holds, vec then, vec otherwise) {
    return holds ? then : otherwise;
}

static inline vec add(vec a, vec b) {
    return a + b;
}

static inline vec sub(vec a, vec b) {
    return a - b;
}

static inline vec times(vec v, lane factor) {
    return v * factor;
}

static inline vec scaled(vec v, vec factors) {
    return v * factors;
}

static inline lane dot(vec a, vec b) {
    vec products = a * b;
    return products[0] + products[1] + products[2];
}

static inline vec cycled(vec v) {
    return (vec){v[1], v[2], v[0], v[3]};
}

static inline vec cross(vec a, vec b) {
    return cycled(a * cycled(b) - cycled(a) * b);
}

static inline vec negated(vec v) {
    return -v;
}

static inline vec reciprocals(vec v) {
    return 1.0F / v;
}
#else
typedef struct vec {
    lane x, y, z;
} vec;

#define x_of(v) ((v).x)
#define y_of(v) ((v).y)
#define z_of(v) ((v).z)

static inline vec vec_where(test holds, vec then, vec otherwise) {
    return (vec){where(holds, then.x, otherwise.x), where(holds, then.y, otherwise.y),
                 where(holds, then.z, otherwise.z)};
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

static inline vec negated(vec v) {
    return (vec){-v.x, -v.y, -v.z};
}

static inline vec reciprocals(vec v) {
    return (vec){1.0F / v.x, 1.0F / v.y, 1.0F / v.z};
}
#endif
