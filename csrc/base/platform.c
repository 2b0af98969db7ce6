// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is POSIX's
#define _POSIX_C_SOURCE 200809L

#include "base/platform.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <malloc.h>
#include <windows.h>

void *aki_aligned_allocate(size_t size, size_t alignment) {
    return _aligned_malloc(size, alignment);
}

void aki_aligned_free(void *memory) {
    _aligned_free(memory);
}

// Not getenv, which reads one C runtime's copy: the host may set variables through another.
void aki_read_environment(const char *name, char *value, size_t capacity) {
    DWORD length = GetEnvironmentVariableA(name, value, (DWORD)capacity);
    if (length == 0 || length >= capacity) {
        (void)snprintf(value, capacity, "%s", length == 0 ? "" : "...");
    }
}

#else
#include <unistd.h>

void *aki_aligned_allocate(size_t size, size_t alignment) {
    void *memory;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

void aki_aligned_free(void *memory) {
    free(memory);
}

void aki_read_environment(const char *name, char *value, size_t capacity) {
    const char *found = getenv(name);
    (void)snprintf(value, capacity, "%s", found != NULL ? found : "");
}
#endif

int64_t aki_process_id(void) {
#if defined(_WIN32) || defined(__wasm__)
    return 0;
#else
    return getpid();
#endif
}

#ifdef __x86_64__
#include <cpuid.h>
#include <stdatomic.h>

// Not __builtin_cpu_supports, whose table some toolchains never fill in a DLL.
static int ask_for_vector_bits(void) {
    enum {
        AVX_STATE = 0x06, // of the registers that the system saves
        AVX512_STATE = 0xE6,
    };
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & bit_OSXSAVE) == 0 || (c & bit_AVX) == 0) {
        return 128;
    }
    unsigned saved;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & AVX_STATE) != AVX_STATE || !__get_cpuid_count(7, 0, &a, &b, &c, &d) ||
        (b & bit_AVX2) == 0) {
        return 128;
    }
    // Processors from before VBMI2 slow down too much for AVX-512, and would slow the whole game.
    bool has_avx512 = (b & bit_AVX512F) != 0 && (c & bit_AVX512VBMI2) != 0;
    return has_avx512 && (saved & AVX512_STATE) == AVX512_STATE ? 512 : 256;
}

// Remembered, since asking takes tens of microseconds in a virtual machine.
int aki_vector_bits(void) {
    static atomic_int answer;
    if (answer == 0) {
        answer = ask_for_vector_bits();
    }
    return answer;
}
#endif
