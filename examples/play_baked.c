// Plays a clip from an .akb file, and prints where a joint is four times a second.
//
//     animkit convert Knight.glb Knight.akb
//     cmake -S csrc -B build/c && cmake --build build/c
//     cc examples/play_baked.c -Icsrc/include -Lbuild/c -lanimkit -Wl,-rpath,build/c -o play_baked
//     ./play_baked Knight.akb Walking_A hand.r
#include <animkit/animkit.h>

#include <stdio.h>
#include <stdlib.h>

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void check(const ak_world *world, ak_status status) {
    require(status == AK_OK, ak_world_error(world));
}

static ak_bundle *load(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL && fseek(file, 0, SEEK_END) == 0, "cannot open the file");
    long size = ftell(file);
    require(size > 0 && size <= AK_MAX_BAKED_BYTES, "not the size of an .akb file");
    void *bytes = malloc(size);
    require(bytes != NULL && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, size, 1, file) == 1,
            "cannot read the file");
    fclose(file);

    ak_error error;
    ak_bundle *bundle = ak_bundle_load(bytes, size, NULL, &error);
    free(bytes);
    require(bundle != NULL, error.message);
    return bundle;
}

static ak_node_id spawn_playing(ak_world *world, const ak_skeleton *skeleton, const ak_clip *clip) {
    check(world, ak_world_set_asset(world, "clip", clip));
    ak_anim_def animation;
    ak_anim_def_init(&animation, sizeof animation);
    animation.name = "Clip";
    animation.id = "clip";
    animation.fade_in = 0;
    ak_kit_id kit;
    check(world, ak_kit_create(world, NULL, &kit));
    check(world, ak_kit_register(world, kit, &animation, 1));

    ak_model_def def;
    ak_model_def_init(&def, sizeof def);
    def.name = "Hero";
    def.skeleton = skeleton;
    ak_node_id hero;
    ak_rig_id rig;
    check(world, ak_world_spawn(world, &def, &hero));
    check(world, ak_kit_attach_rig(world, kit, hero, &rig));
    check(world, ak_rig_play(world, rig, "Clip", NULL, NULL));
    return hero;
}

int main(int count, char **arguments) {
    require(count >= 2 && count <= 4, "usage: play_baked FILE.akb [CLIP [JOINT]]");
    ak_bundle *bundle = load(arguments[1]);
    const ak_skeleton *skeleton = ak_bundle_skeleton(bundle);
    require(skeleton != NULL && ak_bundle_clip_count(bundle) > 0, "needs a skeleton and a clip");
    uint32_t joint_count = ak_skeleton_joint_count(skeleton);

    ak_error error;
    const char *name = count > 2 ? arguments[2] : ak_bundle_clip_name(bundle, 0);
    const ak_clip *clip = ak_bundle_find_clip(bundle, name, &error);
    require(clip != NULL, error.message);
    int32_t joint =
        count > 3 ? ak_skeleton_find(skeleton, arguments[3], &error) : (int32_t)joint_count - 1;
    require(joint >= 0, error.message);

    ak_world *world;
    require(ak_world_create(NULL, &world, &error) == AK_OK, error.message);
    ak_node_id hero = spawn_playing(world, skeleton, clip);
    ak_pose_query query;
    ak_pose_query_init(&query, sizeof query);
    query.skeleton = skeleton;
    query.models = &hero;
    query.model_count = 1;
    query.matrices = calloc(joint_count, 16 * sizeof(float));
    require(query.matrices != NULL, "out of memory");

    printf("%s of %s\n", ak_skeleton_names(skeleton)[joint], name);
    do {
        check(world, ak_world_poses(world, &query));
        const float *position = &query.matrices[16 * joint + 12];
        printf("%.2f s  %7.3f %7.3f %7.3f\n", ak_to_seconds(ak_world_time(world)), position[0],
               position[1], position[2]);
        check(world, ak_world_step(world, AK_SECOND / 4));
        ak_world_next_event(world, 0); // drops the events, which nothing here wants
    } while (ak_world_time(world) < ak_clip_length(clip));

    free(query.matrices);
    ak_world_destroy(world);
    ak_bundle_release(bundle);
    return EXIT_SUCCESS;
}
