// The header of an .akb file, and the frame around each of its chunks.
#include "bake/chunks.h"
#include "bake/encoding.h"
#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

enum {
    VERSION = 1,
    TAG_SIZE = 4
};
enum {
    VERSION_AT = 8,
    CHECKSUM_AT = 12,
    SIZE_AT = 16
};
enum {
    OPTIONAL = 1
}; // a chunk's flags

// As in PNG, a transfer that treats the file as text cannot leave these bytes whole.
static const uint8_t signature[VERSION_AT] = {0x89, 'A', 'K', 'B', '\r', '\n', 0x1A, '\n'};

// In the order of writing, so a type may refer to those before it.
static const aki_chunk_type *const chunk_types[] = {
    &aki_skeleton_chunk, &aki_skin_chunk,          &aki_morph_chunk, &aki_attachment_chunk,
    &aki_role_chunk,     &aki_rest_property_chunk, &aki_sheet_chunk, &aki_clip_chunk,
    &aki_graph_chunk,    &aki_kit_chunk,           &aki_layer_chunk, &aki_animation_chunk};

static void write_chunk(aki_writer *to, const aki_chunk_type *type, const ak_bundle *bundle,
                        uint32_t index) {
    aki_write_numbers(to, type->tag, TAG_SIZE, 1);
    aki_write_u32(to, type->version_of != NULL ? type->version_of(bundle, index) : type->version);
    aki_write_u32(to, 0); // flags
    aki_write_u32(to, 0); // the size, once it is known
    uint64_t start = to->at;
    type->write(to, bundle, index);
    aki_rewrite_u32(to, start - sizeof(uint32_t), (uint32_t)(to->at - start));
}

static void write_file(aki_writer *to, const ak_bundle *bundle) {
    aki_write_numbers(to, signature, sizeof signature, 1);
    aki_write_u32(to, VERSION);
    aki_write_u32(to, 0); // the checksum and the size, once they are known
    aki_write_u32(to, 0);
    aki_write_u32(to, 0); // flags
    for (size_t i = 0; i < AKI_COUNT_OF(chunk_types); i++) {
        for (uint32_t index = 0; index < chunk_types[i]->count(bundle); index++) {
            write_chunk(to, chunk_types[i], bundle, index);
        }
    }
    aki_rewrite_u32(to, SIZE_AT, (uint32_t)to->at);
}

size_t ak_bundle_save(const ak_bundle *bundle, void *out, size_t capacity, ak_error *error) {
    if (!aki_check_pointer(error, "bundle", bundle)) {
        return 0;
    }
    aki_writer measure = {0};
    write_file(&measure, bundle);
    if (measure.bad_text != NULL) {
        aki_describe(error, AK_ERROR_ARGUMENT, "\"%.100s\" is not UTF-8", measure.bad_text);
        return 0;
    }
    if (measure.at > AK_MAX_BAKED_BYTES) {
        aki_describe(error, AK_ERROR_LIMIT, "the file would be %" PRIu64 " bytes; the limit is %d",
                     measure.at, AK_MAX_BAKED_BYTES);
        return 0;
    }
    size_t size = measure.at;
    if (out == NULL) {
        return size;
    }
    if (capacity < size) {
        aki_describe(error, AK_ERROR_ARGUMENT, "the file needs %zu bytes, and out has %zu", size,
                     capacity);
        return 0;
    }
    aki_writer to = {.file = out};
    write_file(&to, bundle);
    aki_rewrite_u32(&to, CHECKSUM_AT, aki_crc32(to.file + SIZE_AT, size - SIZE_AT));
    return size;
}

static void read_header(aki_reader *from) {
    const uint8_t *start = aki_read_bytes(from, "the signature", sizeof signature, 1);
    if (start != NULL && memcmp(start, signature, sizeof signature) != 0) {
        aki_reject(from, 0, AK_ERROR_FORMAT, "%s",
                   memcmp(start + 1, "AKB", 3) == 0
                       ? "the signature is damaged; was the file copied as text?"
                       : "not an .akb file; \"animkit convert\" makes one");
    }
    uint32_t version = aki_read_u32(from, "the version");
    if (version != VERSION) {
        aki_reject(from, VERSION_AT, AK_ERROR_FORMAT,
                   "the file has version %" PRIu32 ", and this animkit reads version %d", version,
                   VERSION);
    }
    uint32_t checksum = aki_read_u32(from, "the checksum");
    uint32_t size = aki_read_u32(from, "the file's size");
    if (size > AK_MAX_BAKED_BYTES) {
        aki_reject(from, SIZE_AT, AK_ERROR_LIMIT, "the size is %" PRIu32 " bytes; the limit is %d",
                   size, AK_MAX_BAKED_BYTES);
    } else if (size > from->end) {
        aki_reject(from, from->end, AK_ERROR_FORMAT,
                   "the file is cut short; it should have %" PRIu32 " bytes", size);
    } else if (size < from->end) {
        aki_reject(from, size, AK_ERROR_FORMAT, "the file should end here, but has %zu bytes",
                   from->end);
    }
    if (!from->failed && checksum != aki_crc32(from->file + SIZE_AT, size - SIZE_AT)) {
        aki_reject(from, CHECKSUM_AT, AK_ERROR_FORMAT,
                   "the checksum is wrong: the file is damaged");
    }
    aki_read_flags(from, "the file's flags", 0);
}

static const aki_chunk_type *find_type(const uint8_t *tag) {
    for (size_t i = 0; i < AKI_COUNT_OF(chunk_types); i++) {
        if (memcmp(chunk_types[i]->tag, tag, TAG_SIZE) == 0) {
            return chunk_types[i];
        }
    }
    return NULL;
}

static void reject_chunk(aki_reader *from, size_t start, uint32_t version) {
    char tag[TAG_SIZE + 1] = "????";
    for (int i = 0; i < TAG_SIZE; i++) {
        uint8_t letter = from->file[start + i];
        if (letter >= ' ' && letter <= '~') {
            tag[i] = (char)letter;
        }
    }
    aki_reject(from, start, AK_ERROR_FORMAT,
               "version %" PRIu32 " of chunk \"%s\" is unknown; the file needs a newer animkit",
               version, tag);
}

static void read_chunk(aki_reader *from, ak_bundle *bundle) {
    size_t start = from->at;
    aki_read_bytes(from, "a chunk's tag", TAG_SIZE, 1);
    uint32_t version = aki_read_u32(from, "a chunk's version");
    uint32_t flags = aki_read_flags(from, "a chunk's flags", OPTIONAL);
    uint32_t size = aki_read_count(from, "a chunk's size", AK_MAX_BAKED_BYTES, 1);
    if (from->failed) {
        return;
    }
    aki_reader body = *from;
    body.end = from->at += size;
    const aki_chunk_type *type = find_type(from->file + start);
    if (type == NULL || version == 0 || version > type->version) {
        if (!(flags & OPTIONAL)) {
            reject_chunk(from, start, version);
        }
        return;
    }
    type->read(&body, version, bundle);
    aki_free_scratch(&body);
    if (body.at != body.end) {
        aki_reject(&body, body.at, AK_ERROR_FORMAT, "chunk \"%s\" has %zu bytes left over",
                   type->tag, body.end - body.at);
    }
    from->failed = body.failed;
}

ak_bundle *ak_bundle_load(const void *bytes, size_t size, const ak_allocator *allocator,
                          ak_error *error) {
    if (size > 0 && !aki_check_pointer(error, "bytes", bytes)) {
        return NULL;
    }
    aki_reader from = {.file = bytes, .end = size, .error = error};
    read_header(&from);
    ak_bundle *bundle = from.failed ? NULL : aki_bundle_begin(allocator, error);
    if (bundle == NULL) {
        return NULL;
    }
    from.allocator = &bundle->object.allocator;
    while (from.at < from.end && !from.failed) {
        read_chunk(&from, bundle);
    }
    if (from.failed) {
        ak_bundle_release(bundle);
        return NULL;
    }
    return bundle;
}
