// A 64-bit hash with no per-process seed, so that hashes compare across runs and machines.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t aki_hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U + 1;
    hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U;
    return hash ^ (hash >> 29);
}

static inline uint64_t aki_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    hash = aki_hash_word(hash, size);
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = aki_hash_word(hash, word);
    }
    if (size > 0) {
        word = 0;
        memcpy(&word, next, size);
        hash = aki_hash_word(hash, word);
    }
    return hash;
}

static inline uint64_t aki_hash_text(uint64_t hash, const char *text) {
    return aki_hash_bytes(hash, text, strlen(text));
}
