// Public structs that start with their size, as a program built against any release sees them.
#pragma once

#include "animkit/base.h"

// Fills a caller's struct of `size` bytes from ours, and sets its size field.
void aki_sized_write(void *theirs, size_t size, const void *ours, size_t our_size);

// In a caller's array of structs, each as large as the first one says.
static inline const void *aki_sized_item(const void *items, uint32_t index) {
    return (const char *)items + index * *(const size_t *)items;
}

// Lays a caller's struct over ours, which holds the defaults for fields that the caller lacks.
bool aki_sized_read(ak_error *error, const char *type, void *ours, size_t our_size,
                    const void *theirs);
