// Reads fields without ever leaving its range. The first failure sticks: later reads give zero, ""
// or NULL, so a caller checks `failed` once, before it uses what it read. `what` names the field.
#pragma once

#include "animkit/base.h"

typedef struct aki_scratch aki_scratch;

typedef struct aki_reader {
    const uint8_t *file;
    size_t at;
    size_t end;
    const ak_allocator *allocator;
    aki_scratch *scratch;
    ak_error *error;
    bool failed;
} aki_reader;

__attribute__((format(printf, 4, 5))) void aki_reject(aki_reader *from, size_t byte,
                                                      ak_status status, const char *format, ...);

// Passes on why a builder refused what starts at `byte`.
void aki_reject_for(aki_reader *from, size_t byte, const ak_error *cause);

// Steps over `count` items and returns the first one's bytes.
const uint8_t *aki_read_bytes(aki_reader *from, const char *what, uint64_t count, size_t size);

uint16_t aki_read_u16(aki_reader *from, const char *what);
uint32_t aki_read_u32(aki_reader *from, const char *what);
float aki_read_f32(aki_reader *from, const char *what);
double aki_read_f64(aki_reader *from, const char *what);
ak_time aki_read_time(aki_reader *from, const char *what);

// 32 bits, of which only the `known` ones may be set.
uint32_t aki_read_flags(aki_reader *from, const char *what, uint32_t known);

// A count of items that each take at least `least_size` of the bytes that are left.
uint32_t aki_read_count(aki_reader *from, const char *what, uint32_t limit, size_t least_size);

// Points into the file.
const char *aki_read_text(aki_reader *from, const char *what);
#define AKI_LEAST_TEXT_SIZE 3

// A count, then that many texts. The list lasts until aki_free_scratch, and is NULL if empty.
const char **aki_read_texts(aki_reader *from, const char *what, uint32_t limit, uint32_t *count);

// These two return aligned memory that lasts until aki_free_scratch.
void *aki_read_numbers(aki_reader *from, const char *what, uint64_t count, size_t width);
void *aki_borrow_scratch(aki_reader *from, size_t size);
void aki_free_scratch(aki_reader *from);
