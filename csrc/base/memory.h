#pragma once

#include "animkit/base.h"

#define AKI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A copy of the caller's allocator, or the C library's for NULL.
bool aki_choose_allocator(ak_error *error, const ak_allocator *given, ak_allocator *chosen);

// Uninitialised memory, or NULL. Blocks of 256 bytes or more start on a cache line.
void *aki_allocate(const ak_allocator *allocator, size_t size);
void aki_free(const ak_allocator *allocator, void *memory, size_t size);
