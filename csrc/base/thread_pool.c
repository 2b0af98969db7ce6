#include "base/thread_pool.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/platform_threads.h"

struct aki_thread_pool {
    ak_allocator allocator;
    size_t size;
    int64_t process; // a forked child has none of the threads, and must not wait for them
    aki_mutex lock;
    aki_condition has_work;
    aki_condition is_done;

    ak_task *task;
    void *task_context;
    uint32_t unclaimed;
    uint32_t unfinished;
    bool closing;

    uint32_t thread_count;
    aki_thread threads[];
};

// With the lock held.
static void take_tasks(aki_thread_pool *pool) {
    while (pool->unclaimed > 0) {
        uint32_t index = --pool->unclaimed;
        aki_mutex_unlock(&pool->lock);
        pool->task(pool->task_context, index);
        aki_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0) {
            aki_condition_wake_all(&pool->is_done);
        }
    }
}

static void work(void *context) {
    aki_thread_pool *pool = context;
    aki_mutex_lock(&pool->lock);
    for (take_tasks(pool); !pool->closing; take_tasks(pool)) {
        aki_condition_wait(&pool->has_work, &pool->lock);
    }
    aki_mutex_unlock(&pool->lock);
}

aki_thread_pool *aki_thread_pool_create(const ak_allocator *allocator, uint32_t threads) {
    size_t size = sizeof(aki_thread_pool) + threads * sizeof(aki_thread);
    aki_thread_pool *pool = aki_allocate(allocator, size);
    if (pool == NULL) {
        return NULL;
    }
    *pool = (aki_thread_pool){.allocator = *allocator, .size = size, .process = aki_process_id()};
    aki_mutex_init(&pool->lock);
    aki_condition_init(&pool->has_work);
    aki_condition_init(&pool->is_done);
    while (pool->thread_count + 1 < threads &&
           aki_thread_start(&pool->threads[pool->thread_count], work, pool)) {
        pool->thread_count++;
    }
    return pool;
}

void aki_thread_pool_destroy(aki_thread_pool *pool) {
    if (pool == NULL) {
        return;
    }
    if (pool->process == aki_process_id()) {
        aki_mutex_lock(&pool->lock);
        pool->closing = true;
        aki_condition_wake_all(&pool->has_work);
        aki_mutex_unlock(&pool->lock);
        for (uint32_t i = 0; i < pool->thread_count; i++) {
            aki_thread_join(&pool->threads[i]);
        }
        aki_condition_destroy(&pool->is_done);
        aki_condition_destroy(&pool->has_work);
        aki_mutex_destroy(&pool->lock);
    }
    ak_allocator allocator = pool->allocator;
    aki_free(&allocator, pool, pool->size);
}

void aki_thread_pool_run(void *context, ak_task *task, void *task_context, uint32_t count) {
    aki_thread_pool *pool = context;
    if (pool->process != aki_process_id()) {
        for (uint32_t index = 0; index < count; index++) {
            task(task_context, index);
        }
        return;
    }
    aki_mutex_lock(&pool->lock);
    pool->task = task;
    pool->task_context = task_context;
    pool->unclaimed = pool->unfinished = count;
    aki_condition_wake_all(&pool->has_work);
    for (take_tasks(pool); pool->unfinished > 0;) {
        aki_condition_wait(&pool->is_done, &pool->lock);
    }
    aki_mutex_unlock(&pool->lock);
}
