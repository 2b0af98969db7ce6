// The calls that Python has no use for: references, some getters and NULL arguments. It prints
// what it finds.
#include <animkit/animkit.h>

#include <stdio.h>
#include <stdlib.h>

static int live_blocks;

static void *allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    live_blocks++;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void release(void *context, void *memory, size_t size) {
    (void)context, (void)size;
    live_blocks--;
    free(memory);
}

static const ak_allocator allocator = {allocate, release, NULL};

// Declares `name`, an asset whose definition has the defaults but for what the statements set.
#define MAKE(name, type, kind, ...)                                                                \
    ak_##kind##_def name##_def;                                                                    \
    ak_##kind##_def_init(&name##_def, sizeof name##_def);                                          \
    {                                                                                              \
        ak_##kind##_def *def = &name##_def;                                                        \
        def->allocator = &allocator;                                                               \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    ak_##type *(name) = ak_##kind##_create(&name##_def, NULL)

// Nothing else may hold the asset by now.
#define LET_GO(type, asset)                                                                        \
    do {                                                                                           \
        int before = live_blocks;                                                                  \
        ak_##type##_release(ak_##type##_retain(asset));                                            \
        bool kept = live_blocks == before;                                                         \
        ak_##type##_release(asset);                                                                \
        printf("%s: kept %d, freed %d\n", #type, kept, live_blocks < before);                      \
    } while (false)

static void use_world(const ak_skeleton *skeleton, const ak_clip *clip, const ak_modifier *turn) {
    ak_world *world;
    ak_world_create(NULL, &world, NULL);
    ak_world_set_asset(world, "idle", clip);
    printf("asset: found %d, absent %d\n", ak_world_asset(world, "idle") == clip,
           ak_world_asset(world, "walk") == NULL);
    ak_world_counts(world, NULL, 0);
    puts(ak_world_error(world));

    ak_model_def model_def;
    ak_model_def_init(&model_def, sizeof model_def);
    model_def.skeleton = skeleton;
    ak_node_id model;
    ak_kit_id kit;
    ak_rig_id rig;
    ak_world_spawn(world, &model_def, &model);
    ak_kit_create(world, NULL, &kit);
    ak_kit_attach_rig(world, kit, model, &rig);
    ak_modify_def modify;
    ak_modify_def_init(&modify, sizeof modify);
    modify.name = "Turn";
    modify.modifier = turn;
    modify.mask_count = 1;
    ak_rig_modify(world, rig, &modify, NULL);
    puts(ak_world_error(world));
    ak_world_destroy(world);
}

int main(void) {
    static const char *const names[] = {"Root"};
    static const int32_t parents[] = {-1};
    static const double points[] = {0, 0, 3, 4};
    MAKE(skeleton, skeleton, skeleton, def->joint_count = 1, def->names = names,
         def->parents = parents);
    MAKE(clip, clip, clip, def->name = "Idle");
    MAKE(binding, binding, binding, def->clip = clip, def->skeleton = skeleton);
    MAKE(turn, modifier, bone_rotation, def->skeleton = skeleton, def->joint = "Root");
    MAKE(spline, spline, spline, def->points = points, def->point_count = 2, def->width = 2);
    MAKE(sheet, sheet, sheet, def->width = def->height = 1);
    MAKE(bundle, bundle, bundle, def->sheet = sheet);

    printf("binding: clip %d, skeleton %d\n", ak_binding_clip(binding) == clip,
           ak_binding_skeleton(binding) == skeleton);
    printf("spline: width %u, length %g\n", ak_spline_width(spline), ak_spline_length(spline));
    use_world(skeleton, clip, turn);

    LET_GO(bundle, bundle);
    LET_GO(sheet, sheet);
    LET_GO(spline, spline);
    LET_GO(modifier, turn);
    LET_GO(binding, binding);
    LET_GO(clip, clip);
    LET_GO(skeleton, skeleton);
    printf("%d blocks left\n", live_blocks);
    return EXIT_SUCCESS;
}
