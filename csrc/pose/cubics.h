// A few numbers that vary through a clip, as cubics from key to key. They stand in for what takes
// long to work out from the channels, wherever they fit as closely as floats can hold the keys.
#pragma once

#include "base/object.h"

enum {
    AKI_MAX_CUBICS_WIDTH = 5
};

typedef struct aki_cubics {
    aki_object object;
    double rate;    // pieces for each flick, on average
    uint32_t count; // of pieces; one more starts at the clip's end, and does not fit
    bool *fits;     // an easing or a fast turn may not
    double *terms;  // by piece, by power of the flicks since its start, then by number
    ak_time starts[];
} aki_cubics;

typedef struct aki_cubics_source {
    const void *context;
    void (*sample)(const void *context, ak_time time, double *numbers);
    ak_time (*next_key)(const void *context, ak_time time); // the clip's end after its last
    uint32_t width;
    uint32_t
        turn_width; // the first so many are a unit turn, of either sign; the others are a place
    double reach;   // the size of the places that those were worked out from
    uint32_t most_pieces; // after which it fits no more of the clip
} aki_cubics_source;

// NULL when out of memory.
aki_cubics *aki_fit_cubics(const ak_allocator *allocator, const aki_cubics_source *source);

uint32_t aki_search_cubics(const aki_cubics *cubics, ak_time time);

static inline void aki_sum_cubic(const double *terms, size_t width, double t, double *numbers) {
    for (size_t i = 0; i < width; i++) {
        numbers[i] = (terms[i] + terms[width + i] * t) +
                     (terms[2 * width + i] + terms[3 * width + i] * t) * (t * t);
    }
}

// False where none fits. `width` is the source's.
static inline bool aki_read_cubics(const aki_cubics *cubics, ak_time time, size_t width,
                                   double *numbers) {
    // Most keys are evenly spaced, and then this guess is right.
    int64_t piece = (int64_t)((double)time * cubics->rate);
    if (!(piece >= 0 && piece < cubics->count && cubics->starts[piece] <= time &&
          time < cubics->starts[piece + 1])) {
        piece = aki_search_cubics(cubics, time);
    }
    if (!cubics->fits[piece]) {
        return false;
    }
    aki_sum_cubic(cubics->terms + (size_t)piece * 4 * width, width,
                  (double)(time - cubics->starts[piece]), numbers);
    return true;
}
