#include "base/markers.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *value_of(const ak_marker *marker) {
    return marker->value != NULL ? marker->value : "";
}

// Names are packed in the given order, so their addresses break ties.
static int compare_markers(const void *left, const void *right) {
    const ak_marker *a = left;
    const ak_marker *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (a->name > b->name) - (a->name < b->name);
}

aki_markers *aki_markers_create(const ak_allocator *allocator, const ak_marker *markers,
                                uint32_t count, ak_error *error) {
    if (count > AK_MAX_MARKERS) {
        aki_describe(error, AK_ERROR_LIMIT, "%u markers; the limit is %d", count, AK_MAX_MARKERS);
        return NULL;
    }
    if (count > 0 && !aki_check_pointer(error, "markers", markers)) {
        return NULL;
    }
    size_t size = sizeof(aki_markers) + count * sizeof(ak_marker);
    for (uint32_t i = 0; i < count; i++) {
        if (!aki_check_name(error, "a marker's name", markers[i].name) ||
            !aki_check_text(error, "a marker's value", value_of(&markers[i])) ||
            !aki_check_duration(error, "a marker's time", markers[i].time)) {
            return NULL;
        }
        size = aki_add_sizes(size, strlen(markers[i].name) + strlen(value_of(&markers[i])) + 2);
    }

    aki_markers *list = aki_object_create(allocator, size);
    if (list == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    list->count = count;
    char *texts = (char *)&list->items[count];
    for (uint32_t i = 0; i < count; i++) {
        ak_marker *marker = &list->items[i];
        marker->time = markers[i].time;
        marker->name = aki_pack_text(&texts, markers[i].name);
        marker->value = aki_pack_text(&texts, value_of(&markers[i]));
        uint64_t hash = aki_hash_word(list->object.hash, (uint64_t)marker->time);
        list->object.hash = aki_hash_text(aki_hash_text(hash, marker->name), marker->value);
    }
    qsort(list->items, count, sizeof(ak_marker), compare_markers);
    return list;
}

uint32_t aki_markers_find(const aki_markers *markers, const char *name) {
    uint32_t i = 0;
    while (i < markers->count && strcmp(markers->items[i].name, name) != 0) {
        i++;
    }
    return i;
}

uint32_t aki_markers_from(const aki_markers *markers, ak_time time) {
    uint32_t low = 0;
    uint32_t high = markers->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (markers->items[middle].time < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
