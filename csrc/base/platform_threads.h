// Threads, locks and conditions. A build without threads starts none, and so has nobody to lock out
// or to wait for.
#pragma once

#include <stdbool.h>

#if !defined(AKI_NO_THREADS) && !defined(_WIN32)
#include <pthread.h>

typedef pthread_t aki_thread_handle;
typedef pthread_mutex_t aki_mutex;
typedef pthread_cond_t aki_condition;
#else
// Each is one pointer on Windows.
typedef void *aki_thread_handle;
typedef void *aki_mutex;
typedef void *aki_condition;
#endif

// It must stay where it is until it has been joined.
typedef struct aki_thread {
    void (*run)(void *context);
    void *context;
    aki_thread_handle handle;
} aki_thread;

// False if the system has no thread to give.
bool aki_thread_start(aki_thread *thread, void (*run)(void *context), void *context);
void aki_thread_join(aki_thread *thread);

void aki_mutex_init(aki_mutex *mutex);
void aki_mutex_destroy(aki_mutex *mutex);
void aki_mutex_lock(aki_mutex *mutex);
void aki_mutex_unlock(aki_mutex *mutex);

void aki_condition_init(aki_condition *condition);
void aki_condition_destroy(aki_condition *condition);
void aki_condition_wait(aki_condition *condition, aki_mutex *held); // may return for no reason
void aki_condition_wake_all(aki_condition *condition);
