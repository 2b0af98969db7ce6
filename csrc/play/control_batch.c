// The controls of a batch of models, taken in an order that fills the solvers' lanes.
#include "play/evaluate.h"

#include "base/bits.h"
#include "play/control_chain.h"

#include <string.h>

// Goals that wait to be solved side by side.
typedef struct task_queue {
    aki_ik_task tasks[AKI_IK_BATCH];
    aki_control_chain spares[AKI_IK_BATCH];
    uint32_t count;
    uint32_t tasks_of[AKI_POSE_BATCH]; // a bit for each task of each model
    const aki_ik_setup *last;          // or NULL
} task_queue;

static void empty_queue(task_queue *queue) {
    queue->count = 0;
    queue->last = NULL;
    memset(queue->tasks_of, 0, sizeof queue->tasks_of);
}

static void solve_queue(const aki_play *play, aki_workspace *workspace, const ak_skeleton *skeleton,
                        task_queue *queue) {
    aki_ik_solve_together(play->solvers, skeleton, queue->tasks, queue->count, workspace->scratch);
    empty_queue(queue);
}

// The last setup if it is equal, since that one is in the cache.
static const aki_ik_setup *cached(const task_queue *queue, const aki_ik_setup *setup) {
    return queue->last != NULL && queue->last->hash == setup->hash ? queue->last : setup;
}

// Whether a control need not wait for the tasks that its pose already has, as a second leg need
// not.
static bool can_join(const aki_play *play, const task_queue *queue, uint32_t tasks,
                     const aki_control *control, const ak_skeleton *skeleton) {
    const aki_ik_setup *setup = cached(queue, &control->chain.setup);
    AKI_EACH_BIT (task, tasks) {
        if (!aki_ik_are_siblings(queue->tasks[task].goal.setup, setup)) {
            return false;
        }
    }
    return control->chain.key == aki_chain_key(play, control, skeleton) &&
           control->chain.is_valid && !aki_control_reads_pose(play, control);
}

// Each round takes one control of each model. One that does not act uses up its turn, so that like
// models stay in step.
void aki_run_controls_together(const aki_play *play, aki_workspace *workspace,
                               aki_batched_model *models, uint32_t count) {
    const ak_skeleton *skeleton = models[0].posture.skeleton;
    aki_space to_models[AKI_POSE_BATCH];
    uint32_t rounds = 0;
    for (uint32_t i = 0; i < count; i++) {
        aki_batched_model *model = &models[i];
        model->control_count = aki_order_listed_controls(play, model->node, model->controls,
                                                         model->control_count, &to_models[i]);
        rounds = model->control_count > rounds ? model->control_count : rounds;
    }
    task_queue queue;
    empty_queue(&queue);
    for (uint32_t round = 0; round < rounds; round++) {
        if (queue.count + count > AKI_IK_BATCH) {
            solve_queue(play, workspace, skeleton, &queue);
        }
        for (uint32_t i = 0; i < count; i++) {
            const aki_batched_model *model = &models[i];
            if (round >= model->control_count) {
                continue;
            }
            const aki_control *control = aki_control_at(play, model->controls[round]);
            if (queue.tasks_of[i] != 0 &&
                !can_join(play, &queue, queue.tasks_of[i], control, skeleton)) {
                solve_queue(play, workspace, skeleton, &queue);
            }
            aki_ik_task *task = &queue.tasks[queue.count];
            if (aki_control_goal(play, workspace, control, model->posture, &to_models[i],
                                 &queue.spares[queue.count], &task->goal)) {
                task->pose = model->posture.pose;
                task->goal.setup = queue.last = cached(&queue, task->goal.setup);
                queue.tasks_of[i] |= 1U << queue.count++;
            }
        }
    }
    solve_queue(play, workspace, skeleton, &queue);
}
