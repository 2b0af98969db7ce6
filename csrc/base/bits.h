// Small sets, as the bits of a word.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Visits the numbers of the bits that are set, lowest first.
#define AKI_EACH_BIT(bit, bits)                                                                    \
    for (uint32_t bit, bit##s_left = (bits);                                                       \
         bit##s_left != 0 && ((bit) = __builtin_ctz(bit##s_left), true);                           \
         bit##s_left &= bit##s_left - 1)
