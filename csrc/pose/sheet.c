#include "pose/sheet.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/text.h"
#include "pose/keys.h"

#include <string.h>

static const ak_sheet_def default_def = {
    .frame_size = {1, 1},
    .pivot = {0.5F, 0.5F},
    .tint = {1, 1, 1, 1},
};

void ak_sheet_def_init(ak_sheet_def *def, size_t size) {
    aki_sized_write(def, size, &default_def, sizeof default_def);
}

void ak_sheet_page_init(ak_sheet_page *page, size_t size) {
    aki_sized_write(page, size, &(ak_sheet_page){0}, sizeof *page);
}

// The caller's pages are as large as its headers made them, which the first one tells.
static bool read_page(ak_error *error, const ak_sheet_def *def, uint32_t index,
                      ak_sheet_page *page) {
    *page = (ak_sheet_page){0};
    const char *given = (const char *)def->pages + index * def->pages->size;
    return aki_sized_read(error, "ak_sheet_page", page, sizeof *page, given);
}

static ak_sheet_page page_of(const ak_sheet_def *def, uint32_t frame) {
    ak_sheet_page found = {.texture = def->texture, .width = def->width, .height = def->height};
    for (uint32_t low = 0, high = def->page_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        ak_sheet_page page;
        (void)read_page(NULL, def, middle, &page);
        if (page.first_frame <= frame) {
            found = page;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

static bool check_pages(ak_error *error, const ak_sheet_def *def) {
    if (def->frames == NULL && (def->page_count > 0 || def->frame_names != NULL)) {
        aki_describe(error, AK_ERROR_ARGUMENT, "only an atlas has pages and frame names");
        return false;
    }
    ak_sheet_page page = {0};
    for (uint32_t i = 0; i < def->page_count; i++) {
        uint32_t least = page.first_frame + 1;
        if (!aki_check_pointer(error, "pages", def->pages) || !read_page(error, def, i, &page) ||
            !aki_check_text(error, "a page's texture", page.texture) ||
            !aki_check_range(error, "a page's width", page.width, 1, UINT32_MAX) ||
            !aki_check_range(error, "a page's height", page.height, 1, UINT32_MAX) ||
            !aki_check_range(error, "a page's first_frame", page.first_frame, least,
                             def->frame_count - 1)) {
            return false;
        }
    }
    return true;
}

static bool check_frame(ak_error *error, const ak_sheet_def *def, uint32_t index) {
    const ak_sprite_frame *frame = &def->frames[index];
    const ak_sheet_page page = page_of(def, index);
    const double most = UINT32_MAX;
    float across = frame->rotated ? frame->height : frame->width;
    float down = frame->rotated ? frame->width : frame->height;
    return aki_check_range(error, "x", frame->x, 0, page.width) &&
           aki_check_range(error, "y", frame->y, 0, page.height) &&
           aki_check_range(error, "its width in the texture", across, 0,
                           (float)page.width - frame->x) &&
           aki_check_range(error, "its height in the texture", down, 0,
                           (float)page.height - frame->y) &&
           aki_check_range(error, "trim_x", frame->trim_x, -most, most) &&
           aki_check_range(error, "trim_y", frame->trim_y, -most, most) &&
           aki_check_range(error, "source_width", frame->source_width, 0, most) &&
           aki_check_range(error, "source_height", frame->source_height, 0, most) &&
           (def->frame_names == NULL || aki_check_text(error, "its name", def->frame_names[index]));
}

static bool check_def(ak_error *error, const ak_sheet_def *def) {
    bool is_grid = def->frames == NULL;
    double count = is_grid ? (double)def->width * def->height : def->frame_count;
    if (!aki_check_range(error, is_grid ? "columns" : "width", def->width, 1, UINT32_MAX) ||
        !aki_check_range(error, is_grid ? "rows" : "height", def->height, 1, UINT32_MAX) ||
        !aki_check_range(error, "the number of frames", count, 1, AK_MAX_SPRITE_FRAMES) ||
        !aki_check_range(error, "filter", def->filter, AK_FILTER_NEAREST, AK_FILTER_LINEAR) ||
        !aki_check_values(error, "size", def->frame_size, 2) ||
        !aki_check_values(error, "pivot", def->pivot, 2) ||
        !aki_check_values(error, "tint", def->tint, 4) ||
        (def->texture != NULL && !aki_check_text(error, "texture", def->texture)) ||
        !check_pages(error, def)) {
        return false;
    }
    for (uint32_t i = 0; !is_grid && i < def->frame_count; i++) {
        ak_error cause;
        if (!check_frame(&cause, def, i)) {
            aki_describe(error, cause.status, "frame %u: %.400s", i, cause.message);
            return false;
        }
    }
    return true;
}

static uint64_t hash_content(const ak_sheet_def *def) {
    const size_t plain = offsetof(ak_sheet_def, tint) + sizeof def->tint;
    uint64_t hash =
        aki_hash_bytes(0, &def->frame_count, plain - offsetof(ak_sheet_def, frame_count));
    for (uint32_t i = 0; def->frames != NULL && i < def->frame_count; i++) {
        hash = aki_hash_bytes(hash, &def->frames[i], offsetof(ak_sprite_frame, rotated));
        hash = aki_hash_word(hash, def->frames[i].rotated);
    }
    for (uint32_t i = 0; i < def->page_count; i++) {
        const ak_sheet_page *page = &def->pages[i];
        hash = aki_hash_word(aki_hash_text(hash, page->texture), page->first_frame);
        hash = aki_hash_word(aki_hash_word(hash, page->width), page->height);
    }
    return def->texture != NULL ? aki_hash_text(hash, def->texture) : hash;
}

static uint32_t name_count(const ak_sheet_def *def) {
    return def->frame_names != NULL ? def->frame_count : 0;
}

static size_t measure_texts(const ak_sheet_def *def) {
    size_t bytes = def->texture != NULL ? strlen(def->texture) + 1 : 0;
    for (uint32_t i = 0; i < name_count(def); i++) {
        bytes = aki_add_sizes(bytes, strlen(def->frame_names[i]) + 1);
    }
    for (uint32_t i = 0; i < def->page_count; i++) {
        ak_sheet_page page;
        (void)read_page(NULL, def, i, &page);
        bytes = aki_add_sizes(bytes, strlen(page.texture) + 1);
    }
    return bytes;
}

// Points the definition to copies of its names and pages.
static void copy_lists(ak_sheet_def *def, const char **names, ak_sheet_page *pages, char *texts) {
    for (uint32_t i = 0; i < name_count(def); i++) {
        names[i] = aki_pack_text(&texts, def->frame_names[i]);
    }
    for (uint32_t i = 0; i < def->page_count; i++) {
        (void)read_page(NULL, def, i, &pages[i]);
        pages[i].size = sizeof *pages;
        pages[i].texture = aki_pack_text(&texts, pages[i].texture);
    }
    def->frame_names = def->frame_names != NULL ? names : NULL;
    def->pages = def->page_count > 0 ? pages : NULL;
}

ak_sheet *ak_sheet_create(const ak_sheet_def *def, ak_error *error) {
    ak_sheet_def given = default_def;
    ak_allocator allocator;
    if (!aki_sized_read(error, "ak_sheet_def", &given, sizeof given, def) ||
        !aki_choose_allocator(error, given.allocator, &allocator) || !check_def(error, &given)) {
        return NULL;
    }
    size_t frame_bytes = given.frames != NULL ? given.frame_count * sizeof *given.frames : 0;
    size_t size = sizeof(ak_sheet) + frame_bytes;
    size_t names_at = aki_reserve(&size, name_count(&given) * sizeof(char *));
    size_t pages_at = aki_reserve(&size, given.page_count * sizeof(ak_sheet_page));
    ak_sheet *sheet = aki_object_create(&allocator, aki_add_sizes(size, measure_texts(&given)));
    if (sheet == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    char *cursor = aki_at(sheet, size);
    given.size = sizeof given;
    given.allocator = NULL;
    given.texture = given.texture != NULL ? aki_pack_text(&cursor, given.texture) : NULL;
    copy_lists(&given, aki_at(sheet, names_at), aki_at(sheet, pages_at), cursor);
    if (given.frames != NULL) {
        given.frames = memcpy(sheet + 1, given.frames, frame_bytes);
    } else {
        given.frame_count = given.width * given.height;
    }
    sheet->def = given;
    for (int i = 0; i < 4; i++) {
        sheet->tint[i] = given.tint[i];
    }
    sheet->object.hash = hash_content(&given);
    return sheet;
}

ak_sheet *ak_sheet_retain(const ak_sheet *sheet) {
    return aki_retain(sheet);
}

void ak_sheet_release(const ak_sheet *sheet) {
    aki_release(sheet);
}

const ak_sheet_def *ak_sheet_definition(const ak_sheet *sheet) {
    return sheet != NULL ? &sheet->def : NULL;
}

const char *ak_sheet_texture(const ak_sheet *sheet, uint32_t frame) {
    bool exists = sheet != NULL && frame < sheet->def.frame_count;
    return exists ? page_of(&sheet->def, frame).texture : NULL;
}

static ak_sprite_frame frame_at(const ak_sheet_def *def, uint32_t index) {
    if (def->frames != NULL) {
        return def->frames[index];
    }
    uint32_t row = index / def->width;
    return (ak_sprite_frame){
        .x = (float)(index % def->width), .y = (float)row, .width = 1, .height = 1};
}

// Where the picture's two edges are along one axis of its original, from 0 to 1.
static void find_edges(float trim, float length, float source_length, double edges[2]) {
    edges[0] = source_length > 0 ? (double)trim / source_length : 0;
    edges[1] = source_length > 0 ? ((double)trim + length) / source_length : 1;
}

ak_status ak_sheet_quad(const ak_sheet *sheet, uint32_t frame, bool flip_x, bool flip_y,
                        ak_quad *quad, ak_error *error) {
    if (!aki_check_pointer(error, "sheet", sheet) || !aki_check_pointer(error, "quad", quad) ||
        !aki_check_range(error, "the frame", frame, 0, sheet->def.frame_count - 1)) {
        return AK_ERROR_ARGUMENT;
    }
    const ak_sheet_def *def = &sheet->def;
    ak_sprite_frame place = frame_at(def, frame);
    ak_sheet_page page = page_of(def, frame);
    double right = (double)place.x + (place.rotated ? place.height : place.width);
    double bottom = (double)place.y + (place.rotated ? place.width : place.height);
    quad->uv[0] = (double)place.x / page.width;
    quad->uv[1] = 1 - bottom / page.height;
    quad->uv[2] = right / page.width;
    quad->uv[3] = 1 - (double)place.y / page.height;

    double across[2];
    double down[2];
    find_edges(place.trim_x, place.width, place.source_width, across);
    find_edges(place.trim_y, place.height, place.source_height, down);
    for (int corner = 0; corner < 4; corner++) {
        // The corner of the upright picture that ends up here.
        bool is_right = (corner == 1 || corner == 2) != flip_x;
        bool is_top = (corner >= 2) != flip_y;
        double x = (across[is_right] - def->pivot[0]) * def->frame_size[0];
        double y = (1 - down[!is_top] - def->pivot[1]) * def->frame_size[1];
        quad->corners[corner][0] = flip_x ? 0 - x : x;
        quad->corners[corner][1] = flip_y ? 0 - y : y;
        quad->corner_uvs[corner][0] = quad->uv[(place.rotated ? is_top : is_right) ? 2 : 0];
        quad->corner_uvs[corner][1] = quad->uv[(place.rotated ? !is_right : is_top) ? 3 : 1];
    }
    return AK_OK;
}
