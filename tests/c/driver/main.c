// The driver on seeded scripts, or on one that the fuzzer saved.
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: driver random FIRST LAST       run the scripts of these seeds\n"
    "       driver allocations FIRST LAST  refuse each of their allocations\n"
    "       driver replay FILE             print and run a saved script\n"
    "With one seed, calls are printed.\n";

enum {
    SCRIPT_SIZE = 1 + 150 * sizeof(call)
};

static void write_script(uint8_t *script, uint64_t seed) {
    uint64_t state = seed * 0x9e3779b97f4a7c15U;
    for (size_t i = 0; i < SCRIPT_SIZE; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        script[i] = (uint8_t)(state >> 56);
    }
}

// Refuses each allocation alone, and then with all that follow it in the same call.
static size_t refuse_each_allocation(const uint8_t *script, bool verbose) {
    driver whole = {.calm = true};
    uint64_t expected = run_script(&whole, script, SCRIPT_SIZE);
    for (size_t run = 0; run < 2 * whole.script_requests; run++) {
        driver d = {.calm = true, .verbose = verbose};
        d.memory.refuse_from = 1 + run / 2;
        d.memory.refuse_count = run % 2 == 0 ? 1 : SIZE_MAX;
        uint64_t hash = run_script(&d, script, SCRIPT_SIZE);
        CHECK(d.memory.refusals > 0);
        CHECK(hash == expected || d.excused);
    }
    return whole.script_requests;
}

static int replay(const char *path) {
    static uint8_t script[1 << 20];
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        return 2;
    }
    size_t size = fread(script, 1, sizeof script, file);
    (void)fclose(file);
    run_script(&(driver){.verbose = true}, script, size);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "replay") == 0) {
        return replay(argv[2]);
    }
    bool allocations = argc == 4 && strcmp(argv[1], "allocations") == 0;
    if (!allocations && (argc != 4 || strcmp(argv[1], "random") != 0)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    unsigned long first = strtoul(argv[2], NULL, 10);
    unsigned long last = strtoul(argv[3], NULL, 10);
    for (unsigned long seed = first; seed <= last; seed++) {
        uint8_t script[SCRIPT_SIZE];
        write_script(script, seed);
        printf("seed %lu: ", seed);
        (void)fflush(stdout); // so that a crash names its seed
        if (allocations) {
            printf("%zu allocations\n", refuse_each_allocation(script, first == last));
        } else {
            uint64_t hash = run_script(&(driver){.verbose = first == last}, script, SCRIPT_SIZE);
            printf("hash %016llx\n", (unsigned long long)hash);
        }
    }
    return 0;
}
