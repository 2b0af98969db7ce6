// Where hooks run in a crowd that uses the host's tasks, and what is left of those that fail.
#include <animkit/animkit.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(call) ((call) == AK_OK ? (void)0 : abort())

enum {
    MODELS = 200
};

// A model's user data.
enum {
    THREAD_SAFE,
    NOT_THREAD_SAFE,
    RETURNS_FALSE,
    WRITES_NAN,
    KINDS
};

static bool in_task;
static int calls[KINDS][2];

static void run_tasks(void *context, ak_task *task, void *job, uint32_t count) {
    (void)context;
    in_task = true;
    for (uint32_t i = 0; i < count; i++) {
        task(job, i);
    }
    in_task = false;
}

static bool lift(void *context, ak_hook_pose *pose) {
    (void)context;
    calls[pose->user_data][in_task]++;
    pose->locals[0].translation[1] = 2;
    pose->locals[1].scale[0] = pose->user_data == WRITES_NAN ? NAN : 1;
    return pose->user_data != RETURNS_FALSE;
}

static ak_node_id spawn(ak_world *world, ak_kit_id kit, const ak_skeleton *skeleton, int kind) {
    ak_model_def def;
    ak_model_def_init(&def, sizeof def);
    def.skeleton = skeleton;
    def.user_data = (uint64_t)kind;
    ak_node_id model;
    ak_rig_id rig;
    MUST(ak_world_spawn(world, &def, &model));
    MUST(ak_kit_attach_rig(world, kit, model, &rig));

    ak_pose_hook_def hook;
    ak_pose_hook_def_init(&hook, sizeof hook);
    hook.skeleton = skeleton;
    hook.hook = lift;
    hook.thread_safe = kind != NOT_THREAD_SAFE;
    ak_modify_def modify;
    ak_modify_def_init(&modify, sizeof modify);
    modify.name = "Lift";
    modify.modifier = ak_pose_hook_create(&hook, NULL);
    modify.fade_in = 0;
    MUST(ak_rig_modify(world, rig, &modify, NULL));
    ak_modifier_release(modify.modifier);
    return model;
}

int main(void) {
    ak_skeleton_def bones;
    ak_skeleton_def_init(&bones, sizeof bones);
    bones.joint_count = 2;
    bones.names = (const char *[]){"Hips", "Head"};
    bones.parents = (const int32_t[]){-1, 0};
    ak_skeleton *skeleton = ak_skeleton_create(&bones, NULL);
    ak_world_def def;
    ak_world_def_init(&def, sizeof def);
    def.threads = 2;
    def.run_tasks = run_tasks;
    ak_world *world;
    ak_kit_id kit;
    MUST(ak_world_create(&def, &world, NULL));
    MUST(ak_kit_create(world, NULL, &kit));
    ak_node_id models[MODELS];
    for (int i = 0; i < MODELS; i++) {
        models[i] = spawn(world, kit, skeleton, i % KINDS);
    }

    static ak_transform locals[MODELS][2];
    ak_pose_query query;
    ak_pose_query_init(&query, sizeof query);
    query.skeleton = skeleton;
    query.models = models;
    query.model_count = MODELS;
    query.locals = locals[0];
    MUST(ak_world_poses(world, &query));
    for (int kind = 0; kind < KINDS; kind++) {
        printf("%d in tasks, %d outside, hips at %g\n", calls[kind][true], calls[kind][false],
               locals[MODELS - KINDS + kind][0].translation[1]);
    }

    MUST(ak_node_set_user_data(world, models[0], UINT64_MAX));
    MUST(ak_node_destroy(world, models[0]));
    const ak_event *event = ak_world_next_event(world, 1U << AK_EVENT_DESTROYING);
    printf("destroying %llx, and now %llx\n", (unsigned long long)ak_world_event_user_data(world),
           (unsigned long long)ak_node_user_data(world, event->node));
    ak_skeleton_release(skeleton);
    return (int)ak_world_destroy(world);
}
