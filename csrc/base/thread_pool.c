// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is POSIX's
#define _POSIX_C_SOURCE 200809L

#include "base/thread_pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <unistd.h>

struct aki_thread_pool {
    ak_allocator allocator;
    size_t size;
    pid_t process; // a forked child has none of the threads, and must not wait for them
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_cond_t is_done;

    ak_task *task;
    void *task_context;
    uint32_t unclaimed;
    uint32_t unfinished;
    bool closing;

    uint32_t thread_count;
    pthread_t threads[];
};

// With the lock held.
static void take_tasks(aki_thread_pool *pool) {
    while (pool->unclaimed > 0) {
        uint32_t index = --pool->unclaimed;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->task_context, index);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0) {
            pthread_cond_signal(&pool->is_done);
        }
    }
}

static void *work(void *context) {
    aki_thread_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    for (take_tasks(pool); !pool->closing; take_tasks(pool)) {
        pthread_cond_wait(&pool->has_work, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

aki_thread_pool *aki_thread_pool_create(const ak_allocator *allocator, uint32_t threads) {
    size_t size = sizeof(aki_thread_pool) + threads * sizeof(pthread_t);
    aki_thread_pool *pool = aki_allocate(allocator, size);
    if (pool == NULL) {
        return NULL;
    }
    *pool = (aki_thread_pool){.allocator = *allocator, .size = size, .process = getpid()};
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->is_done, NULL);
    while (pool->thread_count + 1 < threads &&
           pthread_create(&pool->threads[pool->thread_count], NULL, work, pool) == 0) {
        pool->thread_count++;
    }
    return pool;
}

void aki_thread_pool_destroy(aki_thread_pool *pool) {
    if (pool == NULL) {
        return;
    }
    if (pool->process == getpid()) {
        pthread_mutex_lock(&pool->lock);
        pool->closing = true;
        pthread_cond_broadcast(&pool->has_work);
        pthread_mutex_unlock(&pool->lock);
        for (uint32_t i = 0; i < pool->thread_count; i++) {
            pthread_join(pool->threads[i], NULL);
        }
        pthread_cond_destroy(&pool->is_done);
        pthread_cond_destroy(&pool->has_work);
        pthread_mutex_destroy(&pool->lock);
    }
    ak_allocator allocator = pool->allocator;
    aki_free(&allocator, pool, pool->size);
}

void aki_thread_pool_run(void *context, ak_task *task, void *task_context, uint32_t count) {
    aki_thread_pool *pool = context;
    if (pool->process != getpid()) {
        for (uint32_t index = 0; index < count; index++) {
            task(task_context, index);
        }
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->task_context = task_context;
    pool->unclaimed = pool->unfinished = count;
    pthread_cond_broadcast(&pool->has_work);
    for (take_tasks(pool); pool->unfinished > 0;) {
        pthread_cond_wait(&pool->is_done, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}
