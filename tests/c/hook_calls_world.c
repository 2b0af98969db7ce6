// A hook that breaks the rule and calls its own world, during a pose and during a joint read.
#include <animkit/animkit.h>

#include <assert.h>
#include <stdio.h>
#include <string.h>

static ak_world *world;
static ak_kit_id kit;
static ak_rig_id rig;
static ak_model_def hero;

static bool meddle(void *context, ak_hook_pose *pose) {
    (void)context;
    double position[3];
    double rotation[4];
    float matrix[16];
    ak_node_id other;
    assert(ak_joint_read(world, pose->model, "Hips", position, rotation) == AK_ERROR_STATE);
    assert(strstr(ak_world_error(world), "pose hook") != NULL);
    assert(ak_model_pose(world, pose->model, AK_ROW_MAJOR, matrix) == AK_ERROR_STATE);
    ak_pose_query all;
    ak_pose_query_init(&all, sizeof all);
    all.skeleton = pose->skeleton;
    all.all_models = &other;
    all.model_count = 1;
    all.matrices = matrix;
    assert(ak_world_poses(world, &all) == AK_ERROR_STATE);
    assert(ak_rig_play(world, rig, "Fall", NULL, NULL) == AK_ERROR_STATE);
    assert(ak_world_spawn(world, &hero, &other) == AK_ERROR_STATE);
    assert(ak_world_step(world, AK_SECOND) == AK_ERROR_STATE);
    assert(ak_node_destroy(world, pose->model) == AK_ERROR_STATE);
    assert(ak_rig_destroy(world, rig) == AK_ERROR_STATE);
    assert(ak_kit_destroy(world, kit) == AK_ERROR_STATE);
    assert(ak_world_destroy(world) == AK_ERROR_STATE);
    pose->locals[0].translation[1] = 2;
    return true;
}

int main(void) {
    ak_skeleton_def bones;
    ak_skeleton_def_init(&bones, sizeof bones);
    bones.joint_count = 1;
    bones.names = (const char *[]){"Hips"};
    bones.parents = (const int32_t[]){-1};
    ak_skeleton *skeleton = ak_skeleton_create(&bones, NULL);
    ak_model_def_init(&hero, sizeof hero);
    hero.skeleton = skeleton;
    ak_node_id model;
    assert(ak_world_create(NULL, &world, NULL) == AK_OK);
    assert(ak_kit_create(world, NULL, &kit) == AK_OK);
    assert(ak_world_spawn(world, &hero, &model) == AK_OK);
    assert(ak_kit_attach_rig(world, kit, model, &rig) == AK_OK);

    ak_pose_hook_def hook;
    ak_pose_hook_def_init(&hook, sizeof hook);
    hook.skeleton = skeleton;
    hook.hook = meddle;
    ak_modify_def modify;
    ak_modify_def_init(&modify, sizeof modify);
    modify.name = "Meddle";
    modify.modifier = ak_pose_hook_create(&hook, NULL);
    modify.fade_in = 0;
    assert(ak_rig_modify(world, rig, &modify, NULL) == AK_OK);
    ak_modifier_release(modify.modifier);

    float matrix[16];
    double position[3];
    double rotation[4];
    assert(ak_model_pose(world, model, AK_ROW_MAJOR, matrix) == AK_OK);
    assert(ak_joint_read(world, model, "Hips", position, rotation) == AK_OK);
    printf("hips at %g\n", position[1]);
    ak_skeleton_release(skeleton);
    return (int)ak_world_destroy(world);
}
