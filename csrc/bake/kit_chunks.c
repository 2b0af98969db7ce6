// A kit's settings, and its layers.
#include "bake/chunks.h"

enum {
    SMOOTH_FADES = 1
}; // the kit's flags
enum {
    HAS_MASK = 1,
    MASKS_DESCENDANTS = 2,
    HAS_REFERENCE = 4
}; // a layer's

static uint32_t count_kits(const ak_bundle *bundle) {
    return bundle->smooth_fades;
}

static void write_kit(aki_writer *to, const ak_bundle *bundle, uint32_t index) {
    (void)index;
    aki_write_u32(to, bundle->smooth_fades ? SMOOTH_FADES : 0);
}

static void read_kit(aki_reader *from, uint32_t version, ak_bundle *bundle) {
    (void)version;
    bundle->smooth_fades |= aki_read_flags(from, "the kit's flags", SMOOTH_FADES) != 0;
}

const aki_chunk_type aki_kit_chunk = {"KITS", 1, count_kits, write_kit, read_kit, NULL};

static void write_layer(aki_writer *to, const ak_bundle *bundle, uint32_t index) {
    const ak_layer_def *def = ak_bundle_layer(bundle, index);
    aki_write_text(to, def->name);
    aki_write_u32(to, (def->mask != NULL ? HAS_MASK : 0) |
                          (def->mask_descendants ? MASKS_DESCENDANTS : 0) |
                          (def->reference != NULL ? HAS_REFERENCE : 0));
    aki_write_u32(to, def->mode);
    aki_write_u32(to, def->space);
    aki_write_f64(to, def->weight);
    if (def->mask != NULL) {
        aki_write_texts(to, def->mask, def->mask_count);
    }
    if (def->reference != NULL) {
        aki_write_u32(to, (uint32_t)aki_catalog_index(&bundle->clips, def->reference));
    }
}

static const ak_clip *read_reference(aki_reader *from, const ak_bundle *bundle) {
    size_t start = from->at;
    uint32_t index = aki_read_u32(from, "a layer's reference");
    const ak_clip *clip = ak_bundle_clip(bundle, index);
    if (clip == NULL) {
        aki_reject(from, start, AK_ERROR_FORMAT, "a layer refers to clip %u, but %u come before it",
                   index, ak_bundle_clip_count(bundle));
    }
    return clip;
}

static void read_layer(aki_reader *from, uint32_t version, ak_bundle *bundle) {
    static const char *const no_joints[] = {NULL}; // unlike no mask, which is all of them
    (void)version;
    size_t start = from->at;
    ak_layer_def def;
    ak_layer_def_init(&def, sizeof def);
    def.name = aki_read_text(from, "a layer's name");
    uint32_t flags =
        aki_read_flags(from, "a layer's flags", HAS_MASK | MASKS_DESCENDANTS | HAS_REFERENCE);
    def.mode = (ak_layer_mode)aki_read_u32(from, "a layer's mode");
    def.space = (ak_layer_space)aki_read_u32(from, "a layer's space");
    def.weight = aki_read_f64(from, "a layer's weight");
    def.mask_descendants = flags & MASKS_DESCENDANTS;
    if (flags & HAS_MASK) {
        const char **mask = aki_read_texts(from, "a joint's name", AK_MAX_JOINTS, &def.mask_count);
        def.mask = mask != NULL ? mask : no_joints;
    }
    def.reference = flags & HAS_REFERENCE ? read_reference(from, bundle) : NULL;
    ak_error cause;
    if (!from->failed && !aki_bundle_add_layer(&cause, bundle, &def)) {
        aki_reject_for(from, start, &cause);
    }
}

const aki_chunk_type aki_layer_chunk = {"LAYR",      1,          ak_bundle_layer_count,
                                        write_layer, read_layer, NULL};
