// Blends a fallen pose in and out again with a pose hook, as an engine does with its ragdoll.
// It builds as crossfade.c does.
#include <animkit/animkit.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    HIPS,
    HEAD,
    JOINT_COUNT
};

// The engine's own: where physics has left a body for each joint, in the world.
typedef struct entity {
    double positions[JOINT_COUNT][3];
    double rotations[JOINT_COUNT][4];
} entity;

// One hook serves every character, since a model's user data says which entity it is.
static bool follow_bodies(void *context, ak_hook_pose *pose) {
    const entity *owner = (const entity *)context + pose->user_data;
    for (uint32_t joint = 0; joint < JOINT_COUNT; joint++) { // parents first
        if (ak_hook_pose_set(pose, joint, AK_SPACE_WORLD, owner->positions[joint],
                             owner->rotations[joint], NULL) != AK_OK) {
            return false; // physics blew up, so the animation shows
        }
    }
    return true;
}

static void require(bool ok, const char *message) {
    if (!ok) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void check(const ak_world *world, ak_status status) {
    require(status == AK_OK, ak_world_error(world));
}

static ak_skeleton *make_skeleton(void) {
    ak_skeleton_def def;
    ak_skeleton_def_init(&def, sizeof def);
    def.joint_count = JOINT_COUNT;
    def.names = (const char *[]){"Hips", "Head"};
    def.parents = (const int32_t[]){-1, HIPS};
    def.translations = (const float[]){0, 1, 0, 0, 0.5F, 0};
    ak_error error;
    ak_skeleton *skeleton = ak_skeleton_create(&def, &error);
    require(skeleton != NULL, error.message);
    return skeleton;
}

static ak_modifier *make_ragdoll(const ak_skeleton *skeleton, entity *entities) {
    ak_pose_hook_def def;
    ak_pose_hook_def_init(&def, sizeof def);
    def.skeleton = skeleton;
    def.hook = follow_bodies;
    def.context = entities;
    def.thread_safe = true; // it only reads
    ak_error error;
    ak_modifier *ragdoll = ak_pose_hook_create(&def, &error);
    require(ragdoll != NULL, error.message);
    return ragdoll;
}

static void run_frame(ak_world *world, const ak_skeleton *skeleton, ak_node_id model) {
    check(world, ak_world_step(world, AK_SECOND / 5));
    while (ak_world_next_event(world, 1U << AK_EVENT_HANDLE_RELEASED) != NULL) {
        printf("entity %u is up again\n", (unsigned)ak_world_event_user_data(world));
    }

    ak_transform locals[JOINT_COUNT];
    float matrices[JOINT_COUNT][16];
    ak_pose_query query;
    ak_pose_query_init(&query, sizeof query);
    query.skeleton = skeleton;
    query.models = &model;
    query.model_count = 1;
    query.locals = locals;
    query.matrices = matrices[0];
    check(world, ak_world_poses(world, &query));
    printf("%.1f s  hips at %.2f, head at %.2f\n", ak_to_seconds(ak_world_time(world)),
           locals[HIPS].translation[1], matrices[HEAD][13]);
}

int main(void) {
    static entity entities[8] = {
        [7] = {.positions = {{0, 0.2, 0}, {0, 0.2, 0.5}}, // on its back
               .rotations = {{0.7071, 0, 0, 0.7071}, {0.7071, 0, 0, 0.7071}}},
    };
    ak_world *world;
    ak_error error;
    require(ak_world_create(NULL, &world, &error) == AK_OK, error.message);
    ak_skeleton *skeleton = make_skeleton();
    ak_modifier *ragdoll = make_ragdoll(skeleton, entities);

    ak_model_def model_def;
    ak_model_def_init(&model_def, sizeof model_def);
    model_def.skeleton = skeleton;
    model_def.user_data = 7;
    ak_node_id hero;
    ak_kit_id kit;
    ak_rig_id rig;
    check(world, ak_world_spawn(world, &model_def, &hero));
    check(world, ak_kit_create(world, NULL, &kit));
    check(world, ak_kit_attach_rig(world, kit, hero, &rig));

    ak_modify_def fall;
    ak_modify_def_init(&fall, sizeof fall);
    fall.name = "Ragdoll";
    fall.modifier = ragdoll;
    fall.fade_in = ak_from_seconds(0.4);
    ak_handle_id handle;
    check(world, ak_rig_modify(world, rig, &fall, &handle));
    run_frame(world, skeleton, hero);
    run_frame(world, skeleton, hero);

    check(world, ak_handle_release(world, handle, ak_from_seconds(0.4)));
    run_frame(world, skeleton, hero);
    run_frame(world, skeleton, hero);

    ak_modifier_release(ragdoll);
    ak_skeleton_release(skeleton);
    ak_world_destroy(world);
    return EXIT_SUCCESS;
}
