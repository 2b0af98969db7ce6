// The task system that a world uses if the host gives it none.
#pragma once

#include "animkit/base.h"

typedef struct aki_thread_pool aki_thread_pool;

// The calling thread counts as one of `threads`. NULL when out of memory; if the system has no more
// threads to give, the pool makes do with fewer.
aki_thread_pool *aki_thread_pool_create(const ak_allocator *allocator, uint32_t threads);
void aki_thread_pool_destroy(aki_thread_pool *pool);

// An ak_run_tasks, whose context is the pool.
void aki_thread_pool_run(void *context, ak_task *task, void *task_context, uint32_t count);
