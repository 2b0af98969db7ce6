// Appends fields to a file. Without one it only measures, so that room can be made first.
#pragma once

#include "animkit/base.h"

typedef struct aki_writer {
    uint8_t *file;
    uint64_t at;
    const char *bad_text; // one that is not UTF-8, which the reader would refuse
} aki_writer;

void aki_write_numbers(aki_writer *to, const void *numbers, size_t count, size_t width);
void aki_write_text(aki_writer *to, const char *text);
void aki_write_texts(aki_writer *to, const char *const *texts, uint32_t count); // and the count

static inline void aki_write_u16(aki_writer *to, uint16_t number) {
    aki_write_numbers(to, &number, 1, sizeof number);
}

static inline void aki_write_u32(aki_writer *to, uint32_t number) {
    aki_write_numbers(to, &number, 1, sizeof number);
}

static inline void aki_write_f64(aki_writer *to, double number) {
    aki_write_numbers(to, &number, 1, sizeof number);
}

static inline void aki_write_time(aki_writer *to, ak_time time) {
    aki_write_numbers(to, &time, 1, sizeof time);
}

static inline void aki_write_floats(aki_writer *to, const float *floats, size_t count) {
    aki_write_numbers(to, floats, count, sizeof *floats);
}

// Fills in a field that was written before its value was known.
static inline void aki_rewrite_u32(const aki_writer *to, uint64_t at, uint32_t number) {
    aki_write_u32(&(aki_writer){.file = to->file, .at = at}, number);
}
