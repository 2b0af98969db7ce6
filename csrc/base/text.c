#include "base/text.h"

#include "base/hash.h"

#include <string.h>

aki_text *aki_text_create(const ak_allocator *allocator, const char *chars) {
    size_t size = strlen(chars) + 1;
    aki_text *text = aki_object_create(allocator, sizeof *text + size);
    if (text != NULL) {
        memcpy(text->chars, chars, size);
        text->object.hash = aki_hash_text(0, chars);
    }
    return text;
}

const char *aki_pack_text(char **cursor, const char *chars) {
    size_t size = strlen(chars) + 1;
    const char *copy = memcpy(*cursor, chars, size);
    *cursor += size;
    return copy;
}
