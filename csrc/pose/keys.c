#include "pose/keys.h"

#include "base/easing.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Below this squared length, a quaternion has no direction to speak of.
#define NO_ROTATION 1e-24

static ak_time snap(double seconds) {
    // Coarse grids first, because late in a long clip several lie within one rounding. The third
    // holds the frames of 48, 90, 144 and 240 a second; the last, of 23.976, 29.97 and 59.94.
    static const ak_time grids[] = {AK_SECOND / 120, AK_SECOND / 100, AK_SECOND / 3600,
                                    AK_SECOND / 1000, AK_SECOND / 120000 * 1001};
    ak_time nearest = ak_from_seconds(seconds);
    if (nearest <= 0 || nearest > AK_MAX_DURATION || (float)seconds != seconds) {
        return nearest;
    }
    for (size_t i = 0; i < AKI_COUNT_OF(grids); i++) {
        ak_time frame = (nearest + grids[i] / 2) / grids[i] * grids[i];
        if ((float)ak_to_seconds(frame) == seconds) {
            return frame;
        }
    }
    return nearest;
}

ak_status ak_snap_times(const double *seconds, size_t count, ak_time *out, ak_error *error) {
    if (count > 0 &&
        !(aki_check_pointer(error, "seconds", seconds) && aki_check_pointer(error, "out", out))) {
        return AK_ERROR_ARGUMENT;
    }
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(seconds[i])) {
            return AKI_FAIL(error, AK_ERROR_ARGUMENT, "a time must be finite, got %g", seconds[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        out[i] = snap(seconds[i]);
    }
    return AK_OK;
}

bool aki_check_values(ak_error *error, const char *what, const float *values, size_t count) {
    const double limit = (double)AK_MAX_MAGNITUDE;
    if (!aki_check_pointer(error, what, values)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!aki_check_range(error, what, values[i], -limit, limit)) {
            return false;
        }
    }
    return true;
}

bool aki_check_rotations(ak_error *error, const float *rotations, size_t count) {
    for (const float *q = rotations; q < rotations + 4 * count; q += 4) {
        if (aki_rotation_dot(q, q) < NO_ROTATION) {
            aki_describe(error, AK_ERROR_ARGUMENT,
                         "(%g, %g, %g, %g) is not a rotation; the identity is (0, 0, 0, 1)", q[0],
                         q[1], q[2], q[3]);
            return false;
        }
    }
    return true;
}

bool aki_check_transform(ak_error *error, const ak_transform *transform) {
    return aki_check_values(error, "the translation", transform->translation, 3) &&
           aki_check_values(error, "the rotation", transform->rotation, 4) &&
           aki_check_values(error, "the scale", transform->scale, 3) &&
           aki_check_rotations(error, transform->rotation, 1);
}

static bool check_times(ak_error *error, const ak_keys *keys) {
    if (!aki_check_pointer(error, "times", keys->times)) {
        return false;
    }
    for (uint32_t i = 0; i < keys->count; i++) {
        if (!aki_check_duration(error, "a key's time", keys->times[i])) {
            return false;
        }
        if (i > 0 && keys->times[i] < keys->times[i - 1]) {
            double at = ak_to_seconds(keys->times[i]);
            double before = ak_to_seconds(keys->times[i - 1]);
            int digits = aki_digits_apart(at, before);
            aki_describe(error, AK_ERROR_ARGUMENT,
                         "times must not decrease, but key %u at %.*g s follows one at %.*g s", i,
                         digits, at, digits, before);
            return false;
        }
    }
    return true;
}

static bool check_easings(ak_error *error, const ak_keys *keys) {
    if (keys->easing_count > 1 && keys->easing_count != keys->count) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "%u interpolations for %u keys; give one for all, or one a key",
                     keys->easing_count, keys->count);
        return false;
    }
    if (keys->easing_count > 0 && !aki_check_pointer(error, "easings", keys->easings)) {
        return false;
    }
    for (uint32_t i = 0; i < keys->easing_count; i++) {
        if (!aki_check_easing(error, keys->easings[i])) {
            return false;
        }
    }
    return true;
}

static bool check_tangents(ak_error *error, const ak_keys *keys) {
    if (keys->in_tangents != NULL && keys->out_tangents != NULL) {
        size_t count = (size_t)keys->count * keys->width;
        return aki_check_values(error, "in_tangents", keys->in_tangents, count) &&
               aki_check_values(error, "out_tangents", keys->out_tangents, count);
    }
    if (keys->in_tangents != keys->out_tangents ||
        aki_count_segments(keys, AK_CURVE_TANGENTS) > 0) {
        aki_describe(error, AK_ERROR_ARGUMENT, "cubic keys need both in_tangents and out_tangents");
        return false;
    }
    return true;
}

bool aki_check_keys(ak_error *error, const ak_keys *keys) {
    if (keys->count == 0) {
        aki_describe(error, AK_ERROR_ARGUMENT, "there must be at least one key");
        return false;
    }
    if (!aki_check_range(error, "the width of a value", keys->width, 1, AK_MAX_KEY_WIDTH)) {
        return false;
    }
    if (keys->count > AK_MAX_CLIP_VALUES / keys->width) {
        aki_describe(error, AK_ERROR_LIMIT, "%u keys of %u numbers; the limit is %d numbers",
                     keys->count, keys->width, AK_MAX_CLIP_VALUES);
        return false;
    }
    return check_times(error, keys) &&
           aki_check_values(error, "values", keys->values, (size_t)keys->count * keys->width) &&
           check_easings(error, keys) && check_tangents(error, keys);
}

ak_status ak_keys_check(const ak_keys *keys, ak_error *error) {
    ak_error unread;
    error = error != NULL ? error : &unread;
    return aki_check_pointer(error, "keys", keys) && aki_check_keys(error, keys) ? AK_OK
                                                                                 : error->status;
}

void aki_make_unit(float rotation[4]) {
    double squared = aki_rotation_dot(rotation, rotation);
    if (fabs(squared - 1) > 2 * FLT_EPSILON) {
        double inverse = 1 / sqrt(squared);
        for (int i = 0; i < 4; i++) {
            rotation[i] = (float)(rotation[i] * inverse);
        }
    }
}

static int compare_times(const void *a, const void *b) {
    ak_time x = *(const ak_time *)a;
    ak_time y = *(const ak_time *)b;
    return (x > y) - (x < y);
}

void aki_sort_times(ak_time *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
}

uint32_t aki_count_segments(const ak_keys *keys, ak_curve curve) {
    uint32_t count = 0;
    for (uint32_t key = 0; key + 1 < keys->count; key++) {
        count += aki_key_easing(keys, key).curve == curve;
    }
    return count;
}

// The last key at or before a time that lies from the first key up to, but not at, the last.
static uint32_t key_before(const ak_time *times, uint32_t last, ak_time time) {
    // Most keys are evenly spaced, and then this guess is right.
    uint32_t key = (uint32_t)((double)(time - times[0]) * last / (double)(times[last] - times[0]));
    if (key < last && times[key] <= time && time < times[key + 1]) {
        return key;
    }
    key = 0;
    for (uint32_t span = last; span > 1; span -= span / 2) {
        key += times[key + span / 2] <= time ? span / 2 : 0;
    }
    return key;
}

aki_segment aki_find_segment(const ak_keys *keys, ak_time time) {
    const ak_time *times = keys->times;
    uint32_t last = keys->count - 1;
    if (time < times[0] || time >= times[last]) {
        uint32_t end = time < times[0] ? 0 : last;
        return (aki_segment){end, end, 0};
    }
    uint32_t key = key_before(times, last, time);
    if (time == times[key]) {
        return (aki_segment){key, key, 0};
    }
    double fraction = (double)(time - times[key]) / (double)(times[key + 1] - times[key]);
    if (keys->easing_count > 0 && aki_key_easing(keys, key).curve != AK_CURVE_TANGENTS) {
        fraction = aki_ease(aki_key_easing(keys, key), fraction);
    }
    return (aki_segment){key, key + 1, fraction};
}

static bool is_spline(const ak_keys *keys, aki_segment segment) {
    return segment.to != segment.from &&
           aki_key_easing(keys, segment.from).curve == AK_CURVE_TANGENTS;
}

static double interpolate_one(const ak_keys *keys, aki_segment segment, uint32_t component) {
    size_t from = (size_t)segment.from * keys->width + component;
    size_t to = (size_t)segment.to * keys->width + component;
    double t = segment.fraction;
    double u = 1 - t;
    if (!is_spline(keys, segment)) {
        return u * keys->values[from] + t * keys->values[to];
    }
    double duration = ak_to_seconds(keys->times[segment.to] - keys->times[segment.from]);
    double arrived = t * t * (3 - 2 * t);
    double slope = u * keys->out_tangents[from] - t * keys->in_tangents[to];
    return (1 - arrived) * keys->values[from] + arrived * keys->values[to] +
           duration * t * u * slope;
}

static void interpolate(const ak_keys *keys, aki_segment segment, float *out) {
    for (uint32_t i = 0; i < keys->width; i++) {
        out[i] = (float)interpolate_one(keys, segment, i);
    }
}

double aki_sample_number(const ak_keys *keys, ak_time time, uint32_t component) {
    return interpolate_one(keys, aki_find_segment(keys, time), component);
}

void aki_sample_numbers(const ak_keys *keys, ak_time time, float *out) {
    interpolate(keys, aki_find_segment(keys, time), out);
}

// The change of a cubic segment for each unit of its fraction.
static double spline_slope(const ak_keys *keys, aki_segment segment, uint32_t component) {
    size_t from = (size_t)segment.from * keys->width + component;
    size_t to = (size_t)segment.to * keys->width + component;
    double t = segment.fraction;
    double u = 1 - t;
    double duration = ak_to_seconds(keys->times[segment.to] - keys->times[segment.from]);
    return 6 * t * u * ((double)keys->values[to] - keys->values[from]) +
           duration * (u * (1 - 3 * t) * keys->out_tangents[from] +
                       t * (1 - 3 * u) * keys->in_tangents[to]);
}

aki_spline aki_spline_between(const ak_keys *keys, ak_time start, ak_time end) {
    aki_spline spline = {0};
    aki_segment first = aki_find_segment(keys, start);
    interpolate(keys, first, spline.from);
    if (start < keys->times[0] || first.from == keys->count - 1) {
        memcpy(spline.to, spline.from, sizeof spline.to);
        return spline;
    }
    first.to = first.from + 1;
    const ak_time *times = &keys->times[first.from];
    aki_segment last = {first.from, first.to,
                        (double)(end - times[0]) / (double)(times[1] - times[0])};
    interpolate(keys, last, spline.to);
    double share = last.fraction - first.fraction;
    for (uint32_t i = 0; i < keys->width; i++) {
        spline.leaving[i] = (float)(share * spline_slope(keys, first, i));
        spline.arriving[i] = (float)(share * spline_slope(keys, last, i));
    }
    return spline;
}

void aki_euler_rotation(const double angles[3], double rotation[4]) {
    double s[3];
    double c[3];
    for (int i = 0; i < 3; i++) {
        s[i] = aki_sin_turns(angles[i] / 720);
        c[i] = aki_cos_turns(angles[i] / 720);
    }
    rotation[0] = s[0] * c[1] * c[2] + c[0] * s[1] * s[2];
    rotation[1] = c[0] * s[1] * c[2] - s[0] * c[1] * s[2];
    rotation[2] = c[0] * c[1] * s[2] + s[0] * s[1] * c[2];
    rotation[3] = c[0] * c[1] * c[2] - s[0] * s[1] * s[2];
}

static void sample_euler(const ak_keys *keys, aki_segment segment, float out[4]) {
    double numbers[4];
    for (uint32_t i = 0; i < 3; i++) {
        numbers[i] = interpolate_one(keys, segment, i);
    }
    aki_euler_rotation(numbers, numbers);
    for (int i = 0; i < 4; i++) {
        out[i] = (float)numbers[i];
    }
}

void aki_sample_rotation(const ak_keys *keys, ak_time time, bool nlerp, float out[4]) {
    aki_segment segment = aki_find_segment(keys, time);
    if (keys->width == 3) {
        sample_euler(keys, segment, out);
        return;
    }
    const float *from = &keys->values[4 * (size_t)segment.from];
    const float *to = &keys->values[4 * (size_t)segment.to];
    if (segment.fraction == 0) {
        memcpy(out, from, 4 * sizeof *out);
    } else if (is_spline(keys, segment)) {
        interpolate(keys, segment, out);
        if (aki_rotation_dot(out, out) <
            NO_ROTATION) { // a spline between q and -q passes through zero
            memcpy(out, from, 4 * sizeof *out);
        }
    } else {
        double from_scale = 1 / sqrt(aki_rotation_dot(from, from));
        double to_scale =
            (aki_rotation_dot(from, to) < 0 ? -1 : 1) / sqrt(aki_rotation_dot(to, to));
        double cosine = nlerp ? 1 : aki_rotation_dot(from, to) * from_scale * to_scale;
        aki_slerp_weights weights = aki_weigh_slerp(segment.fraction, cosine);
        from_scale *= weights.from;
        to_scale *= weights.to;
        for (int i = 0; i < 4; i++) {
            out[i] = (float)(from_scale * from[i] + to_scale * to[i]);
        }
    }
    aki_make_unit(out);
}
