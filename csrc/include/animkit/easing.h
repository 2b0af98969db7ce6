// Easing: how a fraction of the time becomes a fraction of the way.
#pragma once

#include "animkit/base.h"

AK_BEGIN_DECLS

typedef enum ak_curve {
    AK_CURVE_LINEAR = 0,
    AK_CURVE_CONSTANT = 1, // In jumps at once, Out holds to the end, InOut jumps half way
    AK_CURVE_TANGENTS = 2, // for keys only: the cubic Hermite spline of their tangents
    AK_CURVE_QUADRATIC = 3,
    AK_CURVE_CUBIC = 4,
    AK_CURVE_QUARTIC = 5,
    AK_CURVE_QUINTIC = 6,
    AK_CURVE_SINE = 7,
    AK_CURVE_CIRCULAR = 8,
    AK_CURVE_EXPONENTIAL = 9,
    AK_CURVE_SMOOTHSTEP = 10,
    AK_CURVE_SMOOTHERSTEP = 11,
    AK_CURVE_BOUNCE = 12,
    AK_CURVE_BEVY_BOUNCE = 13,
    AK_CURVE_BACK = 14,        // parameter: the overshoot, 0 to 5
    AK_CURVE_ELASTIC = 15,     // parameter: the period, 0.1 to 1
    AK_CURVE_SPRING = 16,      // parameter: the angular frequency, 0.001 to 1000
    AK_CURVE_STEPS = 17,       // parameter: how many. In jumps at 0, Out at 1, InOut at both
    AK_CURVE_INNER_STEPS = 18, // parameter: how many. Jumps at neither end
} ak_curve;

typedef enum ak_ease_direction {
    AK_EASE_IN = 0,
    AK_EASE_OUT = 1,
    AK_EASE_IN_OUT = 2,
} ak_ease_direction;

// All zero is linear.
typedef struct ak_easing {
    uint16_t curve;     // an ak_curve
    uint16_t direction; // an ak_ease_direction
    float parameter;
} ak_easing;

// Takes "linear", "step", "cubic" (AK_CURVE_TANGENTS), a tween name such as "ease_out_back", a
// Bevy name such as "BackOut" or "Steps(4, End)", or a Roblox one such as "Roblox.CubicV2.In".
AK_API ak_status ak_easing_parse(const char *name, ak_easing *easing, ak_error *error);

#define AK_EASING_NAME_SIZE 64

// Writes a name that parses to the same curve into `name`, which has AK_EASING_NAME_SIZE bytes.
AK_API ak_status ak_easing_name(ak_easing easing, char *name, ak_error *error);

// Eases `count` fractions, each clamped to 0..1. `out` may be `fractions`.
AK_API ak_status ak_ease(ak_easing easing, const double *fractions, size_t count, double *out,
                         ak_error *error);

AK_END_DECLS
