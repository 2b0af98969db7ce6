#include "bake/bundle.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"
#include "kit/config.h"
#include "play/layer.h"

static void finalize(aki_object *object) {
    ak_bundle *bundle = (ak_bundle *)object;
    aki_catalog_free(&bundle->animations);
    aki_catalog_free(&bundle->layers);
    aki_catalog_free(&bundle->graphs);
    aki_catalog_free(&bundle->clips);
    ak_skeleton_release(bundle->skeleton);
    ak_sheet_release(bundle->sheet);
}

ak_bundle *aki_bundle_begin(const ak_allocator *allocator, ak_error *error) {
    ak_allocator chosen;
    if (!aki_choose_allocator(error, allocator, &chosen)) {
        return NULL;
    }
    ak_bundle *bundle = aki_object_create(&chosen, sizeof *bundle);
    if (bundle == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    bundle->object.finalize = finalize;
    bundle->clips = aki_catalog_begin("clip", AK_MAX_BUNDLE_CLIPS, &bundle->object.allocator);
    bundle->graphs = aki_catalog_begin("graph", AK_MAX_BUNDLE_GRAPHS, &bundle->object.allocator);
    bundle->layers = aki_catalog_begin("layer", AK_MAX_BUNDLE_LAYERS, &bundle->object.allocator);
    bundle->animations =
        aki_catalog_begin("animation", AK_MAX_BUNDLE_ANIMATIONS, &bundle->object.allocator);
    return bundle;
}

bool aki_bundle_add_clip(ak_error *error, ak_bundle *bundle, const char *name,
                         const ak_clip *clip) {
    return aki_check_pointer(error, "a clip", clip) &&
           aki_check_text(error, "a clip's name", name) &&
           aki_catalog_add(error, &bundle->clips, name, clip);
}

bool aki_bundle_add_graph(ak_error *error, ak_bundle *bundle, const char *name,
                          const ak_graph *graph) {
    if (!aki_check_pointer(error, "a graph", graph) ||
        !aki_check_text(error, "a graph's name", name)) {
        return false;
    }
    const ak_graph_def *def = ak_graph_definition(graph);
    for (uint32_t i = 0; i < def->node_count; i++) {
        const ak_clip *clip =
            def->nodes[i].clip != NULL ? def->nodes[i].clip : def->node_settings[i].reference;
        if (clip != NULL && aki_catalog_index(&bundle->clips, clip) < 0) {
            aki_describe(error, AK_ERROR_ARGUMENT,
                         "graph \"%.100s\" plays \"%.100s\", which is not among the bundle's clips",
                         name, ak_clip_name(clip));
            return false;
        }
    }
    return aki_catalog_add(error, &bundle->graphs, name, graph);
}

bool aki_bundle_add_layer(ak_error *error, ak_bundle *bundle, const ak_layer_def *def) {
    aki_layer_config *config = aki_layer_config_create(&bundle->object.allocator, def, error);
    if (config == NULL) {
        return false;
    }
    const ak_clip *reference = config->def.reference;
    bool added = false;
    if (reference != NULL && aki_catalog_index(&bundle->clips, reference) < 0) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "layer \"%.100s\" refers to \"%.100s\", which is not among the bundle's clips",
                     config->def.name, ak_clip_name(reference));
    } else {
        added = aki_catalog_add(error, &bundle->layers, config->def.name, config);
    }
    aki_release(config);
    return added;
}

bool aki_bundle_add_animation(ak_error *error, ak_bundle *bundle, const ak_anim_def *def) {
    aki_config *config = aki_config_create(&bundle->object.allocator, def, error);
    bool added =
        config != NULL && aki_catalog_add(error, &bundle->animations, config->def.name, config);
    aki_release(config);
    return added;
}

static bool add_bank(ak_error *error, ak_bundle *bundle, const ak_bundle_def *def) {
    bool added =
        (def->layer_count == 0 || aki_check_pointer(error, "layers", def->layers)) &&
        (def->animation_count == 0 || aki_check_pointer(error, "animations", def->animations));
    for (uint32_t i = 0; added && i < def->layer_count; i++) {
        added = aki_bundle_add_layer(error, bundle, def->layers[i]);
    }
    for (uint32_t i = 0; added && i < def->animation_count; i++) {
        added = aki_bundle_add_animation(error, bundle, def->animations[i]);
    }
    bundle->smooth_fades = def->smooth_fades;
    return added;
}

static bool add_assets(ak_error *error, ak_bundle *bundle, const ak_bundle_def *def) {
    bool added = def->clip_count == 0 || aki_check_pointer(error, "clips", def->clips);
    for (uint32_t i = 0; added && i < def->clip_count; i++) {
        const ak_clip *clip = def->clips[i];
        const char *name = def->clip_names != NULL ? def->clip_names[i] : ak_clip_name(clip);
        added = aki_bundle_add_clip(error, bundle, name, clip);
    }
    if (added && def->graph_count > 0) {
        added = aki_check_pointer(error, "graphs", def->graphs) &&
                aki_check_pointer(error, "graph_names", def->graph_names);
    }
    for (uint32_t i = 0; added && i < def->graph_count; i++) {
        added = aki_bundle_add_graph(error, bundle, def->graph_names[i], def->graphs[i]);
    }
    return added;
}

void ak_bundle_def_init(ak_bundle_def *def, size_t size) {
    aki_sized_write(def, size, &(ak_bundle_def){0}, sizeof *def);
}

ak_bundle *ak_bundle_create(const ak_bundle_def *def, ak_error *error) {
    ak_bundle_def given = {0};
    if (!aki_sized_read(error, "ak_bundle_def", &given, sizeof given, def)) {
        return NULL;
    }
    ak_bundle *bundle = aki_bundle_begin(given.allocator, error);
    if (bundle == NULL) {
        return NULL;
    }
    bundle->skeleton = ak_skeleton_retain(given.skeleton);
    bundle->sheet = ak_sheet_retain(given.sheet);
    if (!add_assets(error, bundle, &given) || !add_bank(error, bundle, &given)) {
        aki_release(bundle);
        return NULL;
    }
    return bundle;
}

ak_bundle *ak_bundle_retain(const ak_bundle *bundle) {
    return aki_retain(bundle);
}

void ak_bundle_release(const ak_bundle *bundle) {
    aki_release(bundle);
}

const ak_skeleton *ak_bundle_skeleton(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->skeleton : NULL;
}

const ak_sheet *ak_bundle_sheet(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->sheet : NULL;
}

uint32_t ak_bundle_clip_count(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->clips.entries.count : 0;
}

const ak_clip *ak_bundle_clip(const ak_bundle *bundle, uint32_t index) {
    return bundle != NULL ? aki_catalog_asset(&bundle->clips, index) : NULL;
}

const char *ak_bundle_clip_name(const ak_bundle *bundle, uint32_t index) {
    return bundle != NULL ? aki_catalog_name(&bundle->clips, index) : NULL;
}

const ak_clip *ak_bundle_find_clip(const ak_bundle *bundle, const char *name, ak_error *error) {
    bool valid =
        aki_check_pointer(error, "bundle", bundle) && aki_check_text(error, "a clip's name", name);
    return valid ? aki_catalog_find(&bundle->clips, name, error) : NULL;
}

uint32_t ak_bundle_graph_count(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->graphs.entries.count : 0;
}

const ak_graph *ak_bundle_graph(const ak_bundle *bundle, uint32_t index) {
    return bundle != NULL ? aki_catalog_asset(&bundle->graphs, index) : NULL;
}

const char *ak_bundle_graph_name(const ak_bundle *bundle, uint32_t index) {
    return bundle != NULL ? aki_catalog_name(&bundle->graphs, index) : NULL;
}

const ak_graph *ak_bundle_find_graph(const ak_bundle *bundle, const char *name, ak_error *error) {
    bool valid =
        aki_check_pointer(error, "bundle", bundle) && aki_check_text(error, "a graph's name", name);
    return valid ? aki_catalog_find(&bundle->graphs, name, error) : NULL;
}

uint32_t ak_bundle_layer_count(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->layers.entries.count : 0;
}

const ak_layer_def *ak_bundle_layer(const ak_bundle *bundle, uint32_t index) {
    const aki_layer_config *config =
        bundle != NULL ? aki_catalog_asset(&bundle->layers, index) : NULL;
    return config != NULL ? &config->def : NULL;
}

uint32_t ak_bundle_animation_count(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->animations.entries.count : 0;
}

const ak_anim_def *ak_bundle_animation(const ak_bundle *bundle, uint32_t index) {
    const aki_config *config =
        bundle != NULL ? aki_catalog_asset(&bundle->animations, index) : NULL;
    return config != NULL ? &config->def : NULL;
}

bool ak_bundle_smooth_fades(const ak_bundle *bundle) {
    return bundle != NULL && bundle->smooth_fades;
}
