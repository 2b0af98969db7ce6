// A value on its way to another. It is a function of the clock, so no step size can make it drift.
#pragma once

#include "animkit/base.h"

typedef struct aki_fade {
    ak_time start;
    ak_time duration;
    double from;
    double to;
} aki_fade;

static inline ak_time aki_fade_end(const aki_fade *fade) {
    return fade->start + fade->duration;
}

static inline double aki_fade_smooth(const aki_fade *fade, ak_time now) {
    if (now >= aki_fade_end(fade)) {
        return fade->to;
    }
    double t = (double)(now - fade->start) / (double)fade->duration;
    return fade->from + (fade->to - fade->from) * (t * t * (3 - 2 * t));
}

static inline double aki_fade_linear(const aki_fade *fade, ak_time now) {
    if (now >= aki_fade_end(fade)) {
        return fade->to;
    }
    double progress = (double)(now - fade->start) / (double)fade->duration;
    return fade->from + (fade->to - fade->from) * progress;
}

// Heads for a value from where it is. One that heads there already goes on unless `duration` is 0,
// because a fade that began anew on every frame would never arrive.
static inline void aki_fade_toward(aki_fade *fade, ak_time now, double to, ak_time duration) {
    if (to != fade->to || duration == 0) {
        *fade = (aki_fade){now, duration, aki_fade_linear(fade, now), to};
    }
}
