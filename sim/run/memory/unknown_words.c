#include "sim/run/memory/unknown_words.h"

#include "sim/run/memory/footprint.h"
#include "sim/run/memory/pages.h"

void unknown_words_clear(struct unknown_words *words)
{
    g_clear_pointer(&words->origins, g_hash_table_unref);
}

static void visit_lane(GHashTable *origins, const struct access *access, enum access_kind kind, unsigned lane,
                       struct extent extent, enum space space, struct unknown *loaded)
{
    FOR_EACH_BLOCK(word, extent, 2) {
        void *key = GSIZE_TO_POINTER(space == SPACE_SCRATCH ? word * MAX_LANES + lane : word);
        uint32_t blamed = GPOINTER_TO_UINT(g_hash_table_lookup(origins, key));
        if (blamed && kind != ACCESS_STORE)
            *loaded = (struct unknown){loaded->lanes | UINT64_C(1) << lane, blamed - 1};
        if (kind != ACCESS_LOAD && access->data.unknown.lanes >> lane & 1)
            g_hash_table_insert(origins, key, GUINT_TO_POINTER(access->data.unknown.origin + 1));
        else if (kind == ACCESS_STORE && word * 4 >= extent.start && word * 4 + 4 <= extent.end)
            g_hash_table_remove(origins, key);
    }
}

void unknown_words_access(struct unknown_words *words, const struct access *access, enum access_kind kind,
                          enum space space, struct unknown *loaded)
{
    if (!words->origins && (kind == ACCESS_LOAD || !access->data.unknown.lanes))
        return;
    if (!words->origins)
        words->origins = g_hash_table_new(hash_of_number, NULL);
    for (const struct access_part *part = access->parts; part < access->parts + access->part_count; part++)
        FOR_EACH_LANE(lane, part->lanes[space]) {
            struct extent extent = {part->address[lane], part->address[lane] + access->size};
            visit_lane(words->origins, access, kind, lane, extent, space, loaded);
        }
}

uint32_t unknown_words_in(const struct unknown_words *words, uint64_t address, uint64_t size)
{
    uint32_t first = NO_STATEMENT;
    if (!words->origins)
        return first;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, words->origins);
    for (void *word, *blamed; g_hash_table_iter_next(&iterator, &word, &blamed);)
        if (GPOINTER_TO_SIZE(word) * 4 - address < size)
            first = MIN(first, GPOINTER_TO_UINT(blamed) - 1);
    return first;
}
