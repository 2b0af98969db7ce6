#include "base/platform_threads.h"

#ifdef AKI_NO_THREADS

bool aki_thread_start(aki_thread *thread, void (*run)(void *context), void *context) {
    (void)thread, (void)run, (void)context;
    return false;
}

void aki_thread_join(aki_thread *thread) {
    (void)thread;
}

void aki_mutex_init(aki_mutex *mutex) {
    (void)mutex;
}

void aki_mutex_destroy(aki_mutex *mutex) {
    (void)mutex;
}

void aki_mutex_lock(aki_mutex *mutex) {
    (void)mutex;
}

void aki_mutex_unlock(aki_mutex *mutex) {
    (void)mutex;
}

void aki_condition_init(aki_condition *condition) {
    (void)condition;
}

void aki_condition_destroy(aki_condition *condition) {
    (void)condition;
}

void aki_condition_wait(aki_condition *condition, aki_mutex *held) {
    (void)condition, (void)held;
}

void aki_condition_wake_all(aki_condition *condition) {
    (void)condition;
}

#elif defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

static unsigned __stdcall enter(void *given) {
    const aki_thread *thread = given;
    thread->run(thread->context);
    return 0;
}

bool aki_thread_start(aki_thread *thread, void (*run)(void *context), void *context) {
    *thread = (aki_thread){.run = run, .context = context};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void aki_thread_join(aki_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void aki_mutex_init(aki_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
}

void aki_mutex_destroy(aki_mutex *mutex) {
    (void)mutex;
}

void aki_mutex_lock(aki_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void aki_mutex_unlock(aki_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void aki_condition_init(aki_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void aki_condition_destroy(aki_condition *condition) {
    (void)condition;
}

void aki_condition_wait(aki_condition *condition, aki_mutex *held) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, INFINITE, 0);
}

void aki_condition_wake_all(aki_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

#else

static void *enter(void *given) {
    const aki_thread *thread = given;
    thread->run(thread->context);
    return NULL;
}

bool aki_thread_start(aki_thread *thread, void (*run)(void *context), void *context) {
    *thread = (aki_thread){.run = run, .context = context};
    return pthread_create(&thread->handle, NULL, enter, thread) == 0;
}

void aki_thread_join(aki_thread *thread) {
    pthread_join(thread->handle, NULL);
}

void aki_mutex_init(aki_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

void aki_mutex_destroy(aki_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void aki_mutex_lock(aki_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void aki_mutex_unlock(aki_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void aki_condition_init(aki_condition *condition) {
    pthread_cond_init(condition, NULL);
}

void aki_condition_destroy(aki_condition *condition) {
    pthread_cond_destroy(condition);
}

void aki_condition_wait(aki_condition *condition, aki_mutex *held) {
    pthread_cond_wait(condition, held);
}

void aki_condition_wake_all(aki_condition *condition) {
    pthread_cond_broadcast(condition);
}

#endif
