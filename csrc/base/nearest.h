// Finds the known name that a mistyped one most likely meant.
#pragma once

#include <stddef.h>

typedef struct aki_nearest {
    const char *typed;
    const char *best;
    size_t distance;
    char hint[128];
} aki_nearest;

// Start with `aki_nearest nearest = {.typed = name}` and offer each known name.
void aki_nearest_offer(aki_nearest *nearest, const char *known);

// `; did you mean "Walk"?` to end a message with, or "" when nothing was offered.
const char *aki_nearest_hint(aki_nearest *nearest);
