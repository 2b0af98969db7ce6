// The types of chunk. To add one, define it in a file of its own and list it in file.c.
#pragma once

#include "bake/bundle.h"
#include "bake/reader.h"
#include "bake/writer.h"

typedef struct aki_chunk_type {
    char tag[5];
    uint32_t version; // the newest that `read` takes
    uint32_t (*count)(const ak_bundle *bundle);
    void (*write)(aki_writer *to, const ak_bundle *bundle, uint32_t index);
    // Builds the asset through its public create function, which is what validates it.
    void (*read)(aki_reader *from, uint32_t version, ak_bundle *bundle);
    uint32_t (*version_of)(const ak_bundle *bundle, uint32_t index); // NULL if always the newest
} aki_chunk_type;

extern const aki_chunk_type aki_skeleton_chunk;
extern const aki_chunk_type aki_skin_chunk;
extern const aki_chunk_type aki_morph_chunk;
extern const aki_chunk_type aki_attachment_chunk;
extern const aki_chunk_type aki_role_chunk;
extern const aki_chunk_type aki_rest_property_chunk;
extern const aki_chunk_type aki_sheet_chunk;
extern const aki_chunk_type aki_clip_chunk;
extern const aki_chunk_type aki_graph_chunk;
extern const aki_chunk_type aki_kit_chunk;
extern const aki_chunk_type aki_layer_chunk;
extern const aki_chunk_type aki_animation_chunk;
