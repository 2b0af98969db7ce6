#pragma once

#include "base/object.h"

typedef struct aki_text {
    aki_object object;
    char chars[];
} aki_text;

aki_text *aki_text_create(const ak_allocator *allocator, const char *chars);

// Copies a string to `*cursor`, in the tail of an object's block, and moves the cursor past it.
const char *aki_pack_text(char **cursor, const char *chars);
