// A clip's strides as cubics from key to key, which are much quicker to read than its channels.
#pragma once

#include "base/object.h"
#include "pose/stride.h"

enum {
    AKI_STRIDE_NUMBERS = 5 // the turn's y and w, and the shift
};

typedef struct aki_stride_piece {
    ak_time start;
    bool fits; // as closely as floats can hold the keys; an easing or a fast turn may not
    double terms[4][AKI_STRIDE_NUMBERS]; // by power of the flicks since `start`
} aki_stride_piece;

typedef struct aki_stride_curve {
    aki_object object;
    double rate; // pieces for each flick, on average
    uint32_t count;
    aki_stride_piece pieces[]; // and one more, which starts at the clip's end and does not fit
} aki_stride_curve;

typedef struct aki_stride_source {
    const void *context;
    aki_stride (*stride_at)(const void *context, ak_time time);
    ak_time (*next_key)(const void *context, ak_time time); // the clip's end after its last
    double reach; // from the model's origin to what strides are measured at
} aki_stride_source;

// NULL when out of memory.
aki_stride_curve *aki_fit_strides(const ak_allocator *allocator, const aki_stride_source *source);

const aki_stride_piece *aki_search_strides(const aki_stride_curve *curve, ak_time time);

// `time` is within the clip. Most keys are evenly spaced, and then there is no need to search.
static inline const aki_stride_piece *aki_stride_piece_at(const aki_stride_curve *curve,
                                                          ak_time time) {
    int64_t guess = (int64_t)((double)time * curve->rate);
    if (guess >= 0 && guess < curve->count && curve->pieces[guess].start <= time &&
        time < curve->pieces[guess + 1].start) {
        return &curve->pieces[guess];
    }
    return aki_search_strides(curve, time);
}

static inline aki_stride aki_stride_in_piece(const aki_stride_piece *piece, ak_time time) {
    const double (*terms)[AKI_STRIDE_NUMBERS] = piece->terms;
    double t = (double)(time - piece->start);
    double n[AKI_STRIDE_NUMBERS];
    for (int i = 0; i < AKI_STRIDE_NUMBERS; i++) {
        n[i] = (terms[0][i] + terms[1][i] * t) + (terms[2][i] + terms[3][i] * t) * (t * t);
    }
    return (aki_stride){{n[0], n[1]}, {n[2], n[3], n[4]}};
}
