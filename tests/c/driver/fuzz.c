// The driver under libFuzzer.
#include "driver.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size > 0) {
        run_script(&(driver){0}, bytes, size);
    }
    return 0;
}
