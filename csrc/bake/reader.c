#include "bake/reader.h"

#include "bake/encoding.h"
#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct aki_scratch {
    aki_scratch *next;
    size_t size;
    uint64_t memory[];
};

void aki_reject(aki_reader *from, size_t byte, ak_status status, const char *format, ...) {
    if (from->failed) {
        return;
    }
    from->failed = true;
    char problem[sizeof from->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    aki_describe(from->error, status, "byte %zu: %s", byte, problem);
}

void aki_reject_for(aki_reader *from, size_t byte, const ak_error *cause) {
    bool is_kept = cause->status == AK_ERROR_LIMIT || cause->status == AK_ERROR_MEMORY;
    aki_reject(from, byte, is_kept ? cause->status : AK_ERROR_FORMAT, "%s", cause->message);
}

const uint8_t *aki_read_bytes(aki_reader *from, const char *what, uint64_t count, size_t size) {
    size_t left = from->end - from->at;
    if (count > left / size) {
        aki_reject(from, from->at, AK_ERROR_FORMAT, "%zu bytes are left, too few for %s", left,
                   what);
    }
    if (from->failed) {
        return NULL;
    }
    const uint8_t *bytes = from->file + from->at;
    from->at += count * size;
    return bytes;
}

static void read_number(aki_reader *from, const char *what, void *number, size_t width) {
    const uint8_t *bytes = aki_read_bytes(from, what, 1, width);
    if (bytes != NULL) {
        aki_copy_little_endian(number, bytes, 1, width);
    }
}

uint16_t aki_read_u16(aki_reader *from, const char *what) {
    uint16_t number = 0;
    read_number(from, what, &number, sizeof number);
    return number;
}

uint32_t aki_read_u32(aki_reader *from, const char *what) {
    uint32_t number = 0;
    read_number(from, what, &number, sizeof number);
    return number;
}

float aki_read_f32(aki_reader *from, const char *what) {
    float number = 0;
    read_number(from, what, &number, sizeof number);
    return number;
}

double aki_read_f64(aki_reader *from, const char *what) {
    double number = 0;
    read_number(from, what, &number, sizeof number);
    return number;
}

ak_time aki_read_time(aki_reader *from, const char *what) {
    ak_time time = 0;
    read_number(from, what, &time, sizeof time);
    return time;
}

uint32_t aki_read_flags(aki_reader *from, const char *what, uint32_t known) {
    size_t start = from->at;
    uint32_t flags = aki_read_u32(from, what);
    if ((flags & ~known) != 0) {
        aki_reject(from, start, AK_ERROR_FORMAT,
                   "reserved bits 0x%" PRIx32 " are set in %s; the file needs a newer animkit",
                   flags & ~known, what);
    }
    return flags & known;
}

uint32_t aki_read_count(aki_reader *from, const char *what, uint32_t limit, size_t least_size) {
    size_t start = from->at;
    uint32_t count = aki_read_u32(from, what);
    if (count > limit) {
        aki_reject(from, start, AK_ERROR_LIMIT, "%s is %" PRIu32 "; the limit is %" PRIu32, what,
                   count, limit);
    } else if (count > (from->end - from->at) / least_size) {
        aki_reject(from, start, AK_ERROR_FORMAT, "%s is %" PRIu32 ", but only %zu bytes are left",
                   what, count, from->end - from->at);
    }
    return from->failed ? 0 : count;
}

const char *aki_read_text(aki_reader *from, const char *what) {
    size_t start = from->at;
    size_t length = aki_read_u16(from, what);
    const char *text = (const char *)aki_read_bytes(from, what, length + 1, 1);
    if (text == NULL) {
        return "";
    }
    if (memchr(text, 0, length + 1) != text + length) {
        aki_reject(from, start, AK_ERROR_FORMAT, "%s does not end where its length says", what);
    } else if (!aki_is_utf8(text)) {
        aki_reject(from, start, AK_ERROR_FORMAT, "%s is not UTF-8", what);
    }
    return from->failed ? "" : text;
}

const char **aki_read_texts(aki_reader *from, const char *what, uint32_t limit, uint32_t *count) {
    *count = aki_read_count(from, "the number of names", limit, AKI_LEAST_TEXT_SIZE);
    const char **texts = aki_borrow_scratch(from, *count * sizeof *texts);
    for (uint32_t i = 0; i < *count && !from->failed; i++) {
        texts[i] = aki_read_text(from, what);
    }
    return texts;
}

void *aki_read_numbers(aki_reader *from, const char *what, uint64_t count, size_t width) {
    const uint8_t *bytes = aki_read_bytes(from, what, count, width);
    void *numbers = bytes != NULL ? aki_borrow_scratch(from, count * width) : NULL;
    if (numbers != NULL) {
        aki_copy_little_endian(numbers, bytes, count, width);
    }
    return numbers;
}

void *aki_borrow_scratch(aki_reader *from, size_t size) {
    if (from->failed || size == 0) {
        return NULL;
    }
    aki_scratch *block = aki_allocate(from->allocator, sizeof *block + size);
    if (block == NULL) {
        aki_reject(from, from->at, AK_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *block = (aki_scratch){from->scratch, sizeof *block + size};
    from->scratch = block;
    return block->memory;
}

void aki_free_scratch(aki_reader *from) {
    while (from->scratch != NULL) {
        aki_scratch *block = from->scratch;
        from->scratch = block->next;
        aki_free(from->allocator, block, block->size);
    }
}
