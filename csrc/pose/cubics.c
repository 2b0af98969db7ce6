#include "pose/cubics.h"

#include "base/maths.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>

#define TOLERANCE (3 * (double)FLT_EPSILON) // the samples themselves come from floats
#define SHORTEST_PIECE 100                  // flicks

// Four fix a cubic and the rest try it. They are uneven, as Euler keys may hold whole turns.
static const double parts[] = {0, 1, 0.27, 0.74, 0.48, 0.09, 0.92};

typedef struct samples {
    double times[AKI_COUNT_OF(parts)]; // since the piece's start
    double numbers[AKI_COUNT_OF(parts)][AKI_MAX_CUBICS_WIDTH];
    double size; // of the places
} samples;

// They stop a flick short of `end`, where the numbers may jump.
static void take_samples(const aki_cubics_source *source, ak_time start, ak_time end,
                         samples *taken) {
    double furthest = 0;
    for (size_t i = 0; i < AKI_COUNT_OF(parts); i++) {
        ak_time since = (ak_time)(parts[i] * (double)(end - 1 - start));
        double *numbers = taken->numbers[i];
        taken->times[i] = (double)since;
        source->sample(source->context, start + since, numbers);
        double side = 0;
        for (uint32_t n = 0; n < source->turn_width; n++) {
            side += numbers[n] * taken->numbers[0][n];
        }
        for (uint32_t n = 0; n < source->turn_width && side < 0; n++) {
            numbers[n] = -numbers[n];
        }
        for (uint32_t n = source->turn_width; n < source->width; n++) {
            furthest = aki_max(furthest, fabs(numbers[n]));
        }
    }
    taken->size = source->reach + furthest;
}

// Newton's divided differences, multiplied out.
static void fit_number(const samples *taken, size_t width, size_t number, double *terms) {
    const double *times = taken->times;
    double values[4];
    for (int i = 0; i < 4; i++) {
        values[i] = taken->numbers[i][number];
    }
    for (int order = 1; order < 4; order++) {
        for (int i = 3; i >= order; i--) {
            values[i] = (values[i] - values[i - 1]) / (times[i] - times[i - order]);
        }
    }
    terms[number] = values[0];
    terms[width + number] = values[1] - times[1] * (values[2] - times[2] * values[3]);
    terms[2 * width + number] = values[2] - (times[1] + times[2]) * values[3];
    terms[3 * width + number] = values[3];
}

static bool fit_piece(const aki_cubics_source *source, ak_time start, ak_time end, double *terms) {
    samples taken;
    take_samples(source, start, end, &taken);
    for (size_t number = 0; number < source->width; number++) {
        fit_number(&taken, source->width, number, terms);
    }
    bool fits = true;
    for (size_t i = 4; i < AKI_COUNT_OF(parts); i++) {
        double fitted[AKI_MAX_CUBICS_WIDTH];
        aki_sum_cubic(terms, source->width, taken.times[i], fitted);
        for (uint32_t n = 0; n < source->width; n++) {
            fits &= fabs(fitted[n] - taken.numbers[i][n]) <=
                    TOLERANCE * (n < source->turn_width ? 1 : taken.size);
        }
    }
    return fits;
}

aki_cubics *aki_fit_cubics(const ak_allocator *allocator, const aki_cubics_source *source) {
    uint32_t count = 0;
    ak_time length = 0;
    for (ak_time key;
         count < source->most_pieces && (key = source->next_key(source->context, length)) > length;
         length = key) {
        count++;
    }
    size_t piece_terms = 4 * (size_t)source->width;
    size_t size = sizeof(aki_cubics) + ((size_t)count + 1) * sizeof(ak_time);
    size_t fits = aki_reserve(&size, ((size_t)count + 1) * sizeof(bool));
    size_t terms = aki_reserve(&size, count * piece_terms * sizeof(double));
    aki_cubics *cubics = aki_object_create(allocator, size);
    if (cubics == NULL) {
        return NULL;
    }
    cubics->rate = count > 0 ? count / (double)length : 0;
    cubics->count = count;
    cubics->fits = aki_at(cubics, fits);
    cubics->terms = aki_at(cubics, terms);
    for (uint32_t piece = 0; piece < count; piece++) {
        ak_time start = cubics->starts[piece];
        ak_time end = cubics->starts[piece + 1] = source->next_key(source->context, start);
        cubics->fits[piece] = end - start >= SHORTEST_PIECE &&
                              fit_piece(source, start, end, cubics->terms + piece * piece_terms);
    }
    return cubics;
}

uint32_t aki_search_cubics(const aki_cubics *cubics, ak_time time) {
    uint32_t piece = 0;
    for (uint32_t span = cubics->count + 1; span > 1; span -= span / 2) {
        piece += cubics->starts[piece + span / 2] <= time ? span / 2 : 0;
    }
    return time >= 0 ? piece : cubics->count;
}
