// Catmull-Rom splines through points of any width.
//
// A spline is immutable and reference-counted, like a skeleton. The tangent at a point is
// (next - previous) / (the time between them), and is one-sided at an open end. Beyond its ends an
// open spline holds still, and a closed one repeats.
#pragma once

#include "animkit/base.h"

AK_BEGIN_DECLS

#define AK_MAX_SPLINE_POINTS 1048576
#define AK_MAX_SPLINE_VALUES 16777216 // numbers in all the points of one spline

typedef struct ak_spline ak_spline;

typedef struct ak_spline_def {
    size_t size;
    const ak_allocator *allocator;
    const double *points;
    const double *times; // increasing, in any unit
    uint32_t point_count;
    uint32_t width; // numbers in a point; 3 by default
    // 0 for times of 0, 1, 2..., or one a point. A closed spline may have one more, for its return
    // to the first point; otherwise that stretch takes the mean time of the others.
    uint32_t time_count;
    bool closed; // a last point that repeats the first counts as the return
} ak_spline_def;

AK_API void ak_spline_def_init(ak_spline_def *def, size_t size);
AK_API ak_spline *ak_spline_create(const ak_spline_def *def, ak_error *error);
AK_API ak_spline *ak_spline_retain(const ak_spline *spline);
AK_API void ak_spline_release(const ak_spline *spline);

// Given NULL, these return zero or NULL. There is one more time than there are segments.
AK_API uint32_t ak_spline_width(const ak_spline *spline);
AK_API uint32_t ak_spline_segment_count(const ak_spline *spline);
AK_API const double *ak_spline_times(const ak_spline *spline);
AK_API double ak_spline_length(const ak_spline *spline);

// Each writes `count` points: at times, at distances along the curve, or evenly spaced along it
// from its start. Even spacing includes the end of an open spline.
AK_API ak_status ak_spline_at_times(const ak_spline *spline, const double *times, size_t count,
                                    double *out, ak_error *error);
AK_API ak_status ak_spline_at_distances(const ak_spline *spline, const double *distances,
                                        size_t count, double *out, ak_error *error);
AK_API ak_status ak_spline_resample(const ak_spline *spline, size_t count, double *out,
                                    ak_error *error);

AK_END_DECLS
