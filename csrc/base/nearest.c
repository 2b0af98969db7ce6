#include "base/nearest.h"

#include <stdio.h>
#include <string.h>

enum {
    COMPARED_BYTES = 64
};

static int fold_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Levenshtein distance, ignoring case.
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = smaller(strlen(a), COMPARED_BYTES);
    size_t b_length = smaller(strlen(b), COMPARED_BYTES);
    size_t row[COMPARED_BYTES + 1] = {0};
    for (size_t j = 0; j <= b_length; j++) {
        row[j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace = diagonal + (fold_case(a[i - 1]) != fold_case(b[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replace, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

void aki_nearest_offer(aki_nearest *nearest, const char *known) {
    size_t distance = edit_distance(nearest->typed, known);
    if (nearest->best == NULL || distance < nearest->distance) {
        nearest->best = known;
        nearest->distance = distance;
    }
}

const char *aki_nearest_hint(aki_nearest *nearest) {
    if (nearest->best == NULL) {
        return "";
    }
    (void)snprintf(nearest->hint, sizeof nearest->hint, "; did you mean \"%.100s\"?",
                   nearest->best);
    return nearest->hint;
}
