// A count and that many markers, as clips and animations hold them.
#pragma once

#include "bake/reader.h"
#include "bake/writer.h"

void aki_write_markers(aki_writer *to, const ak_marker *markers, uint32_t count);

// The list lasts until aki_free_scratch.
const ak_marker *aki_read_markers(aki_reader *from, uint32_t *count);
