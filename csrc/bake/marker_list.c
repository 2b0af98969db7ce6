#include "bake/marker_list.h"

enum {
    LEAST_MARKER_SIZE = 8 + 2 * AKI_LEAST_TEXT_SIZE
};

void aki_write_markers(aki_writer *to, const ak_marker *markers, uint32_t count) {
    aki_write_u32(to, count);
    for (uint32_t i = 0; i < count; i++) {
        aki_write_time(to, markers[i].time);
        aki_write_text(to, markers[i].name);
        aki_write_text(to, markers[i].value);
    }
}

const ak_marker *aki_read_markers(aki_reader *from, uint32_t *count) {
    *count = aki_read_count(from, "the number of markers", AK_MAX_MARKERS, LEAST_MARKER_SIZE);
    ak_marker *markers = aki_borrow_scratch(from, *count * sizeof *markers);
    for (uint32_t i = 0; i < *count && !from->failed; i++) {
        markers[i].time = aki_read_time(from, "a marker's time");
        markers[i].name = aki_read_text(from, "a marker's name");
        markers[i].value = aki_read_text(from, "a marker's value");
    }
    return markers;
}
