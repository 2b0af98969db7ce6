// Public structs that start with their size, as a program built against any release sees them.
#pragma once

#include "animkit/base.h"

// Fills a caller's struct of `size` bytes from ours, and sets its size field.
void aki_sized_write(void *theirs, size_t size, const void *ours, size_t our_size);

// Lays a caller's struct over ours, which holds the defaults for fields that the caller lacks.
bool aki_sized_read(ak_error *error, const char *type, void *ours, size_t our_size,
                    const void *theirs);
