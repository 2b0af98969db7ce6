// What every other header builds on: statuses, memory and time.
//
// Strings are UTF-8 and end in a zero byte; the library copies those that it keeps.
//
// A struct that starts with `size` may gain fields at its end in later releases. Fill it with its
// init function, or have a call read into it, passing sizeof, and a program keeps working with a
// newer library. Other structs never change, except ak_event, which only the library makes.
//
// A call that lists things writes up to `capacity` of them and returns how many there are. Its
// array may be NULL, to count them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A program needs no macro to say whether it links to the shared library or the static one.
#if !defined(_WIN32)
#define AK_API __attribute__((visibility("default")))
#elif defined(AKI_BUILDING_DLL)
#define AK_API __declspec(dllexport)
#else
#define AK_API
#endif

// clang-format off
#ifdef __cplusplus
#define AK_BEGIN_DECLS extern "C" {
#define AK_END_DECLS }
#else
#define AK_BEGIN_DECLS
#define AK_END_DECLS
#endif
// clang-format on

AK_BEGIN_DECLS

// "major.minor.patch" of the library that is loaded.
AK_API const char *ak_version(void);

// A call that fails changes nothing.
typedef enum ak_status {
    AK_OK = 0,
    AK_ERROR_ARGUMENT = 1,  // a value that the call cannot take, such as NaN or a negative fade
    AK_ERROR_NOT_FOUND = 2, // an unknown name
    AK_ERROR_DESTROYED = 3, // a stale or null id
    AK_ERROR_STATE = 4,     // a valid call that cannot be made now
    AK_ERROR_LIMIT = 5,     // beyond one of the AK_MAX_ limits
    AK_ERROR_MEMORY = 6,    // the allocator refused
    AK_ERROR_CALLBACK = 7,  // a function that the host injected failed
    AK_ERROR_FORMAT = 8,    // bytes that are not a valid file
} ak_status;

// Why a call failed. Functions that take one accept NULL.
typedef struct ak_error {
    ak_status status;
    char message[508];
} ak_error;

// Where memory comes from; NULL in place of an allocator means the C library's. It is copied, and
// its context must outlive everything that was made with it.
typedef struct ak_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment); // NULL to refuse
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} ak_allocator;

// A task system. It must call task(task_context, index) once for each index below `count`, on any
// threads and in any order, and return when all have returned. Tasks never wait for each other.
typedef void ak_task(void *task_context, uint32_t index);
typedef void ak_run_tasks(void *context, ak_task *task, void *task_context, uint32_t count);

// Time in flicks. A frame at any common rate and a millisecond are whole numbers of them, so sums
// of steps are exact.
typedef int64_t ak_time;

#define AK_SECOND 705600000LL

// The longest step, fade or clip: a day.
#define AK_MAX_DURATION (86400 * AK_SECOND)

// The longest name or other text, in bytes.
#define AK_MAX_TEXT 65535

// The nearest time. What is not finite or does not fit gives a time that every call refuses.
AK_API ak_time ak_from_seconds(double seconds);
AK_API double ak_to_seconds(ak_time time);

#define AK_MAX_MARKERS 65536

// A named moment in a clip.
typedef struct ak_marker {
    ak_time time;
    const char *name;
    const char *value; // NULL counts as ""
} ak_marker;

AK_END_DECLS
