#include "bake/writer.h"

#include "bake/encoding.h"

#include <string.h>

_Static_assert(AK_MAX_TEXT <= UINT16_MAX, "a text's length is stored in 16 bits");

void aki_write_numbers(aki_writer *to, const void *numbers, size_t count, size_t width) {
    if (to->file != NULL) {
        aki_copy_little_endian(to->file + to->at, numbers, count, width);
    }
    to->at += count * width;
}

void aki_write_text(aki_writer *to, const char *text) {
    if (!aki_is_utf8(text)) {
        to->bad_text = text;
    }
    size_t length = strlen(text);
    aki_write_u16(to, (uint16_t)length);
    aki_write_numbers(to, text, length + 1, 1);
}

void aki_write_texts(aki_writer *to, const char *const *texts, uint32_t count) {
    aki_write_u32(to, count);
    for (uint32_t i = 0; i < count; i++) {
        aki_write_text(to, texts[i]);
    }
}
