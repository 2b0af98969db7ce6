// The controls of a batch of models, taken in an order that fills the solvers' lanes.
#include "play/evaluate.h"

#include "play/control_chain.h"

// Goals that wait to be solved side by side.
typedef struct task_queue {
    aki_ik_task tasks[AKI_IK_BATCH];
    aki_control_chain spares[AKI_IK_BATCH];
    uint32_t count;
    uint32_t waiting; // a bit for each model that has a task
} task_queue;

static void solve_queue(const aki_play *play, aki_workspace *workspace, const ak_skeleton *skeleton,
                        task_queue *queue) {
    aki_ik_solve_together(play->solvers, skeleton, queue->tasks, queue->count, workspace->scratch);
    queue->count = queue->waiting = 0;
}

// Whether a control need not wait for the tasks that its pose already has, as a second leg need
// not.
static bool can_join(const aki_play *play, const task_queue *queue, const aki_control *control,
                     aki_posture posture) {
    bool can = control->chain.key == aki_chain_key(play, control, posture.skeleton) &&
               control->chain.is_valid && !aki_control_reads_pose(play, control);
    for (uint32_t i = 0; can && i < queue->count; i++) {
        can = queue->tasks[i].pose != posture.pose ||
              aki_ik_are_siblings(queue->tasks[i].goal.setup, &control->chain.setup);
    }
    return can;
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
    queue.count = queue.waiting = 0;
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
            if ((queue.waiting >> i & 1U) != 0 &&
                !can_join(play, &queue, control, model->posture)) {
                solve_queue(play, workspace, skeleton, &queue);
            }
            if (aki_control_goal(play, workspace, control, model->posture, &to_models[i],
                                 &queue.spares[queue.count], &queue.tasks[queue.count].goal)) {
                queue.tasks[queue.count++].pose = model->posture.pose;
                queue.waiting |= 1U << i;
            }
        }
    }
    solve_queue(play, workspace, skeleton, &queue);
}
