#include "offline/resampling.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "pose/keys.h"

static const ak_time WIDEST_GAP = AK_SECOND / 50;

// The first instant of the new value, if it is reached by a jump; or else 0.
static ak_time jump_to(const ak_keys *keys, uint32_t key) {
    ak_time from = keys->times[key - 1];
    ak_time to = keys->times[key];
    ak_easing easing = {0};
    if (keys->easing_count > 0) {
        easing = keys->easings[keys->easing_count > 1 ? key - 1 : 0];
    }
    if (from == to || easing.curve != AK_CURVE_CONSTANT) {
        return from == to ? to : 0;
    }
    return easing.direction == AK_EASE_IN    ? from + 1
           : easing.direction == AK_EASE_OUT ? to
                                             : from + (to - from + 1) / 2;
}

static size_t put(ak_time *times, size_t count, ak_time time) {
    if (times != NULL) {
        times[count] = time;
    }
    return count + 1;
}

// Only counts them if `times` is NULL.
static size_t list_keys(const ak_clip *clip, ak_time *times) {
    size_t count = put(times, put(times, 0, 0), clip->length);
    const ak_keys *before = NULL;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ak_keys *keys = &clip->channels[i].keys;
        if (aki_channel_property(&clip->channels[i]) == AKI_OTHER_PROPERTY) {
            continue;
        }
        bool listed = before != NULL && before->count == keys->count &&
                      memcmp(before->times, keys->times, keys->count * sizeof(ak_time)) == 0;
        for (uint32_t key = 0; key < keys->count && keys->times[key] <= clip->length; key++) {
            if (keys->times[key] > 0 && !listed) {
                count = put(times, count, keys->times[key]);
            }
            ak_time jump = key > 0 ? jump_to(keys, key) : 0;
            if (jump > 0) {
                count = put(times, put(times, count, jump - 1), jump);
            }
        }
        before = keys;
    }
    return count;
}

// Likewise. The keys are sorted.
static size_t fill_gaps(const ak_time *keys, size_t key_count, ak_time widest_gap, ak_time *times) {
    size_t count = put(times, 0, 0);
    for (size_t i = 1; i < key_count; i++) {
        ak_time gap = keys[i] - keys[i - 1];
        ak_time parts = (gap + widest_gap - 1) / widest_gap;
        for (ak_time part = 1; part <= parts; part++) {
            count = put(times, count, keys[i - 1] + gap * part / parts);
        }
    }
    return count;
}

static ak_status choose(const ak_allocator *allocator, const ak_clip *clip, ak_time widest_gap,
                        aki_sample_times *out, ak_error *error) {
    size_t key_count = list_keys(clip, NULL);
    ak_time *keys = aki_allocate(allocator, key_count * sizeof *keys);
    if (keys == NULL) {
        return AKI_OUT_OF_MEMORY(error);
    }
    list_keys(clip, keys);
    aki_sort_times(keys, key_count);
    out->count = (uint32_t)fill_gaps(keys, key_count, widest_gap, NULL);
    out->size = out->count * sizeof *out->times;
    out->times = aki_allocate(allocator, out->size);
    if (out->times != NULL) {
        fill_gaps(keys, key_count, widest_gap, out->times);
    }
    aki_free(allocator, keys, key_count * sizeof *keys);
    return out->times != NULL ? AK_OK : AKI_OUT_OF_MEMORY(error);
}

ak_status aki_list_key_times(const ak_allocator *allocator, const ak_clip *clip,
                             aki_sample_times *out, ak_error *error) {
    return choose(allocator, clip, AK_MAX_DURATION, out, error);
}

ak_status aki_choose_sample_times(const ak_allocator *allocator, const ak_clip *clip,
                                  aki_sample_times *out, ak_error *error) {
    return choose(allocator, clip, WIDEST_GAP, out, error);
}
