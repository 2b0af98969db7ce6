// What the reader and the writer agree on: byte order, text and the checksum.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Copies `count` numbers of `width` bytes, from little-endian order to this machine's or back.
void aki_copy_little_endian(void *to, const void *from, size_t count, size_t width);

bool aki_is_utf8(const char *text);

// The CRC-32 of zlib and PNG.
uint32_t aki_crc32(const uint8_t *bytes, size_t size);
