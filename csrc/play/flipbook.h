// The properties by which Renzora's clips choose a sprite's cell and its image. They are keyed as
// plain numbers, and read as the nearest whole one.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// On a model with a sheet, it is another name for "frame".
static inline bool aki_is_flipbook_frame(const char *property) {
    return strcmp(property, "SpriteSheet.frame") == 0;
}

static inline bool aki_is_flipbook_index(const char *property) {
    return aki_is_flipbook_frame(property) || strcmp(property, "SpriteImages.index") == 0;
}

// It wraps round `count`, unless that is 0.
static inline double aki_flipbook_index(double number, uint32_t count) {
    double index = number < 0 ? 0 : floor(number + 0.5);
    return count > 0 ? index - floor(index / count) * count : index;
}
