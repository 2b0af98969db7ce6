// Open addressing with linear probing, at most half full.
#include "base/map.h"

bool aki_map_reserve(aki_map *map, size_t extra) {
    size_t needed = 2 * (map->used + extra);
    if (needed <= map->cells.count) {
        return true;
    }
    size_t size = 16;
    while (size < needed || size < map->cells.capacity) { // a restore needs the old capacity
        size *= 2;
    }
    aki_map larger = AKI_MAP(map->cells.allocator);
    if (!aki_array_reserve(&larger.cells, size)) {
        return false;
    }
    while (larger.cells.count < size) {
        aki_array_push(&larger.cells);
    }
    const aki_map_cell *cells = map->cells.items;
    for (uint32_t i = 0; i < map->cells.count; i++) {
        if (cells[i].slot != 0) {
            aki_map_insert(&larger, cells[i].hash, cells[i].slot);
        }
    }
    aki_array_free(&map->cells);
    *map = larger;
    return true;
}

static uint32_t probe_for(const aki_map *map, uint32_t hash, uint32_t slot) {
    const aki_map_cell *cells = map->cells.items;
    uint32_t mask = map->cells.count - 1;
    uint32_t i = hash & mask;
    while (cells[i].slot != slot) {
        i = (i + 1) & mask;
    }
    return i;
}

void aki_map_insert(aki_map *map, uint32_t hash, uint32_t slot) {
    aki_map_cell *cells = map->cells.items;
    cells[probe_for(map, hash, 0)] = (aki_map_cell){hash, slot};
    map->used++;
}

void aki_map_remove(aki_map *map, uint32_t hash, uint32_t slot) {
    aki_map_cell *cells = map->cells.items;
    uint32_t mask = map->cells.count - 1;
    uint32_t hole = probe_for(map, hash, slot);
    // Later cells of the run move back, so that no search ends early at the hole.
    for (uint32_t i = (hole + 1) & mask; cells[i].slot != 0; i = (i + 1) & mask) {
        if (((i - cells[i].hash) & mask) >= ((i - hole) & mask)) {
            cells[hole] = cells[i];
            hole = i;
        }
    }
    cells[hole] = (aki_map_cell){0};
    map->used--;
}

uint32_t aki_map_next(const aki_map *map, uint32_t hash, uint32_t *probe) {
    const aki_map_cell *cells = map->cells.items;
    while (*probe < map->cells.count) {
        aki_map_cell cell = cells[(hash + (*probe)++) & (map->cells.count - 1)];
        if (cell.slot == 0 || cell.hash == hash) {
            return cell.slot;
        }
    }
    return 0;
}
