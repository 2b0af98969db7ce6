// The sums that lay out an allocation, at the end of size_t.
#include "base/memory.h"

#include <assert.h>

int main(void) {
    size_t size = 9;
    assert(aki_reserve(&size, 4) == 16 && size == 20);
    assert(aki_reserve(&size, 64) == 64 && size == 128);
    assert(aki_reserve(&size, 64) == 128 && size == 192);

    aki_reserve(&size, SIZE_MAX - 100);
    assert(size == SIZE_MAX);
    aki_reserve(&size, 0);
    assert(size == SIZE_MAX);

    size = SIZE_MAX - 3; // the padding alone would wrap
    aki_reserve(&size, 1);
    assert(size == SIZE_MAX);
    return 0;
}
