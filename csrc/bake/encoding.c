#include "bake/encoding.h"

#include <string.h>

void aki_copy_little_endian(void *to, const void *from, size_t count, size_t width) {
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
        memcpy(to, from, count * width);
        return;
    }
    for (size_t i = 0; i < count * width; i++) {
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i ^ (width - 1)];
    }
}

bool aki_is_utf8(const char *text) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    for (const uint8_t *next = (const uint8_t *)text; *next != 0;) {
        uint32_t lead = *next++;
        if (lead < 0x80) {
            continue;
        }
        int following = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
        uint32_t point = lead & (0x7FU >> following);
        for (int i = 0; i < following; i++, next++) {
            if ((*next & 0xC0) != 0x80) {
                return false;
            }
            point = point << 6 | (*next & 0x3F);
        }
        bool surrogate = point >= 0xD800 && point <= 0xDFFF;
        if (following == 0 || point < smallest[following] || point > 0x10FFFF || surrogate) {
            return false;
        }
    }
    return true;
}

uint32_t aki_crc32(const uint8_t *bytes, size_t size) {
    // after[n][b] is the remainder of byte b followed by n zeros, so that four bytes take one step.
    // Filling it takes microseconds, and spares the library a global.
    uint32_t after[4][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int zeros = 0; zeros < 4; zeros++) {
            for (int bit = 0; bit < 8; bit++) {
                remainder = remainder >> 1 ^ (remainder & 1) * 0xEDB88320U;
            }
            after[zeros][byte] = remainder;
        }
    }
    uint32_t crc = UINT32_MAX;
    for (; size >= 4; size -= 4, bytes += 4) {
        uint32_t word;
        aki_copy_little_endian(&word, bytes, 1, sizeof word);
        word ^= crc;
        crc = after[3][word & 0xFF] ^ after[2][word >> 8 & 0xFF] ^ after[1][word >> 16 & 0xFF] ^
              after[0][word >> 24];
    }
    for (; size > 0; size--, bytes++) {
        crc = crc >> 8 ^ after[0][(crc ^ *bytes) & 0xFF];
    }
    return ~crc;
}
