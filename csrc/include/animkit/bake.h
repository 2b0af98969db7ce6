// Bundles, and the .akb file that holds one. docs/akb.md gives the file's layout.
//
// A bundle is clips and graphs by name, with an optional skeleton, sprite sheet, and bank with its
// layers. It is immutable and reference-counted. What its getters return lives as long as it does,
// unless retained.
#pragma once

#include "animkit/graph.h"
#include "animkit/kit.h"
#include "animkit/sprites.h"

AK_BEGIN_DECLS

#define AK_MAX_BUNDLE_CLIPS 65536
#define AK_MAX_BUNDLE_GRAPHS 4096
#define AK_MAX_BUNDLE_LAYERS 1024
#define AK_MAX_BUNDLE_ANIMATIONS 65536
#define AK_MAX_BAKED_BYTES 2147483647

typedef struct ak_bundle ak_bundle;

typedef struct ak_bundle_def {
    size_t size;
    const ak_allocator *allocator;
    const ak_skeleton *skeleton; // or NULL
    const ak_clip *const *clips;
    const char *const *clip_names; // all different, or NULL for the clips' own
    uint32_t clip_count;
    const ak_sheet *sheet;          // or NULL
    const ak_graph *const *graphs;  // every clip that they play must be one of `clips`
    const char *const *graph_names; // all different
    uint32_t graph_count;

    // What ak_kit_register_bundle gives a kit. Names are all different within each list.
    const ak_layer_def *const *layers;    // a reference must be one of `clips`
    const ak_anim_def *const *animations; // an id is the name of one of `graphs` or `clips`
    uint32_t layer_count;
    uint32_t animation_count;
    bool smooth_fades; // see ak_kit_def
} ak_bundle_def;

AK_API void ak_bundle_def_init(ak_bundle_def *def, size_t size);
AK_API ak_bundle *ak_bundle_create(const ak_bundle_def *def, ak_error *error);
AK_API ak_bundle *ak_bundle_retain(const ak_bundle *bundle);
AK_API void ak_bundle_release(const ak_bundle *bundle);

AK_API const ak_skeleton *ak_bundle_skeleton(const ak_bundle *bundle); // or NULL
AK_API const ak_sheet *ak_bundle_sheet(const ak_bundle *bundle);       // or NULL
AK_API uint32_t ak_bundle_clip_count(const ak_bundle *bundle);
AK_API const ak_clip *ak_bundle_clip(const ak_bundle *bundle, uint32_t index);   // or NULL
AK_API const char *ak_bundle_clip_name(const ak_bundle *bundle, uint32_t index); // or NULL

// The clip of that name, or NULL with any near name in `error`.
AK_API const ak_clip *ak_bundle_find_clip(const ak_bundle *bundle, const char *name,
                                          ak_error *error);

// The same for graphs.
AK_API uint32_t ak_bundle_graph_count(const ak_bundle *bundle);
AK_API const ak_graph *ak_bundle_graph(const ak_bundle *bundle, uint32_t index);
AK_API const char *ak_bundle_graph_name(const ak_bundle *bundle, uint32_t index);
AK_API const ak_graph *ak_bundle_find_graph(const ak_bundle *bundle, const char *name,
                                            ak_error *error);

// Its layers, from the lowest up, and its bank. Each gives NULL past the end.
AK_API uint32_t ak_bundle_layer_count(const ak_bundle *bundle);
AK_API const ak_layer_def *ak_bundle_layer(const ak_bundle *bundle, uint32_t index);
AK_API uint32_t ak_bundle_animation_count(const ak_bundle *bundle);
AK_API const ak_anim_def *ak_bundle_animation(const ak_bundle *bundle, uint32_t index);
AK_API bool ak_bundle_smooth_fades(const ak_bundle *bundle);

// Gives the world the bundle's clips and graphs, with their names as ids, and the kit its layers
// and its bank: all of that, or nothing. Each replaces any of the same name. If the bundle has
// smooth_fades, so has the kit from then on. The bundle may be released afterwards.
//
// Other animations keep what they play. Where one has such an id for something else, the bundle's
// asset and animations take that id with a prefix, such as "5f0c2a9e41d7b683/Walk".
AK_API ak_status ak_kit_register_bundle(ak_world *world, ak_kit_id kit, const ak_bundle *bundle);

// Reads an .akb file from memory of any alignment, which it does not keep. Any bytes are safe to
// pass. A bad file gives NULL, with AK_ERROR_FORMAT or AK_ERROR_LIMIT and the byte at fault.
AK_API ak_bundle *ak_bundle_load(const void *bytes, size_t size, const ak_allocator *allocator,
                                 ak_error *error);

// Writes the file to `out` and returns its size, or 0 with `error` written. With `out` NULL, it
// only measures. The same content always gives the same bytes.
AK_API size_t ak_bundle_save(const ak_bundle *bundle, void *out, size_t capacity, ak_error *error);

AK_END_DECLS
