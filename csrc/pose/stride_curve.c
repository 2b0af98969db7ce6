#include "pose/stride_curve.h"

#include "base/memory.h"

#include <float.h>

#define TOLERANCE (3 * (double)FLT_EPSILON) // the samples themselves come from floats
#define SHORTEST_PIECE 100                  // flicks

// The first four fix a cubic and the rest try it. They are uneven, as Euler keys may hold whole
// turns.
static const double parts[] = {0, 1, 0.27, 0.74, 0.48, 0.09, 0.92};

// Newton's divided differences, multiplied out. The first of `times` is 0.
static void fit_number(const double *times, double values[4], aki_stride_piece *piece, int number) {
    for (int order = 1; order < 4; order++) {
        for (int i = 3; i >= order; i--) {
            values[i] = (values[i] - values[i - 1]) / (times[i] - times[i - order]);
        }
    }
    piece->terms[0][number] = values[0];
    piece->terms[1][number] = values[1] - times[1] * (values[2] - times[2] * values[3]);
    piece->terms[2][number] = values[2] - (times[1] + times[2]) * values[3];
    piece->terms[3][number] = values[3];
}

static bool agree(aki_stride a, aki_stride b, double size) {
    return fabs(a.turn.y - b.turn.y) <= TOLERANCE && fabs(a.turn.w - b.turn.w) <= TOLERANCE &&
           aki_length(aki_sub(a.shift, b.shift)) <= TOLERANCE * size;
}

// It stops a flick short of `end`, where the stride may jump.
static bool fit_piece(const aki_stride_source *source, aki_stride_piece *piece, ak_time end) {
    double times[AKI_COUNT_OF(parts)];
    aki_stride samples[AKI_COUNT_OF(parts)];
    double values[AKI_STRIDE_NUMBERS][AKI_COUNT_OF(parts)];
    for (size_t i = 0; i < AKI_COUNT_OF(parts); i++) {
        ak_time since = (ak_time)(parts[i] * (double)(end - 1 - piece->start));
        aki_stride *sample = &samples[i];
        *sample = source->stride_at(source->context, piece->start + since);
        if (sample->turn.y * samples->turn.y + sample->turn.w * samples->turn.w < 0) {
            sample->turn = (aki_yaw){-sample->turn.y, -sample->turn.w};
        }
        times[i] = (double)since;
        values[0][i] = sample->turn.y;
        values[1][i] = sample->turn.w;
        values[2][i] = sample->shift.x;
        values[3][i] = sample->shift.y;
        values[4][i] = sample->shift.z;
    }
    for (int number = 0; number < AKI_STRIDE_NUMBERS; number++) {
        fit_number(times, values[number], piece, number);
    }
    double size = source->reach + fmax(aki_length(samples[0].shift), aki_length(samples[1].shift));
    bool fits = true;
    for (size_t i = 4; i < AKI_COUNT_OF(parts); i++) {
        fits &=
            agree(aki_stride_in_piece(piece, piece->start + (ak_time)times[i]), samples[i], size);
    }
    return fits;
}

aki_stride_curve *aki_fit_strides(const ak_allocator *allocator, const aki_stride_source *source) {
    uint32_t count = 0;
    ak_time length = 0;
    for (ak_time key; (key = source->next_key(source->context, length)) > length; length = key) {
        count++;
    }
    aki_stride_curve *curve =
        aki_object_create(allocator, sizeof *curve + ((size_t)count + 1) * sizeof *curve->pieces);
    if (curve == NULL) {
        return NULL;
    }
    curve->count = count;
    curve->rate = count > 0 ? count / (double)length : 0;
    for (aki_stride_piece *piece = curve->pieces; piece < curve->pieces + count; piece++) {
        ak_time end = piece[1].start = source->next_key(source->context, piece->start);
        piece->fits = end - piece->start >= SHORTEST_PIECE && fit_piece(source, piece, end);
    }
    return curve;
}

const aki_stride_piece *aki_search_strides(const aki_stride_curve *curve, ak_time time) {
    const aki_stride_piece *piece = curve->pieces;
    for (uint32_t span = curve->count + 1; span > 1; span -= span / 2) {
        piece += piece[span / 2].start <= time ? span / 2 : 0;
    }
    return time >= 0 ? piece : &curve->pieces[curve->count];
}
