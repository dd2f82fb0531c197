#include "sim/litmus/memory/bytes.h"

#include "base/sorted.h"

/* A store's root lists its buckets, and a bucket its lines in order, so that a write copies little. */
enum { BUCKET_COUNT = 32 };

struct stored_line {
    uint64_t line;
    const uint8_t *bytes;
};

struct open_line {
    uint64_t line;
    bool is_written;
    uint8_t bytes[LINE_BYTES];
};

void byte_tables_clear(struct byte_tables *tables)
{
    intern_clear(&tables->sets);
    intern_clear(&tables->blocks);
    intern_clear(&tables->nodes);
}

void initial_line(struct byte_tables *tables, uint64_t line, uint8_t bytes[LINE_BYTES])
{
    memset(bytes, 0, LINE_BYTES);
    if (place_space(line) != SPACE_GLOBAL)
        return;
    pthread_mutex_lock(&tables->initial_lock);
    memory_read(tables->initial, line, bytes, LINE_BYTES);
    pthread_mutex_unlock(&tables->initial_lock);
}

void byte_list_add(GArray *list, uint64_t place, unsigned size)
{
    g_assert(size < LINE_BYTES && place % LINE_BYTES + size <= LINE_BYTES);
    struct line_bytes added = {place_line(place), place_mask(place, size)};
    struct line_bytes *last = list->len ? &g_array_index(list, struct line_bytes, list->len - 1) : NULL;
    if (last && last->line == added.line)
        last->mask |= added.mask;
    else
        g_array_append_val(list, added);
}

int compare_places(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

const struct byte_set *byte_set_take(struct byte_tables *tables, GArray *list)
{
    if (list->len == 0)
        return NULL;
    g_array_sort(list, compare_places);
    struct line_bytes *lines = (struct line_bytes *)list->data;
    unsigned last = 0;
    for (unsigned i = 1; i < list->len; i++)
        if (lines[i].line == lines[last].line)
            lines[last].mask |= lines[i].mask;
        else
            lines[++last] = lines[i];
    const struct byte_set *set = intern_copy(&tables->sets, lines, (last + 1) * sizeof *lines);
    g_array_set_size(list, 0);
    return set;
}

uint64_t byte_set_mask(const struct byte_set *set, uint64_t line)
{
    const struct line_bytes *found =
        set ? bsearch(&line, set, interned_size(set) / sizeof *found, sizeof *found, compare_places) : NULL;
    return found ? found->mask : 0;
}

const struct byte_set *byte_set_minus(struct byte_tables *tables, const struct byte_set *set,
                                      const struct byte_set *removed)
{
    if (set == removed || !byte_sets_meet(set, removed).mask)
        return set == removed ? NULL : set;
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(struct line_bytes));
    FOR_EACH_LINE(at, set)
    {
        struct line_bytes left = {at->line, at->mask & ~byte_set_mask(removed, at->line)};
        if (left.mask)
            g_array_append_val(list, left);
    }
    return byte_set_take(tables, list);
}

struct line_bytes byte_sets_meet(const struct byte_set *a, const struct byte_set *b)
{
    FOR_EACH_LINE(at, a)
    {
        uint64_t common = at->mask & byte_set_mask(b, at->line);
        if (common)
            return (struct line_bytes){at->line, common};
    }
    return (struct line_bytes){0};
}

static unsigned bucket_of(uint64_t line)
{
    return line / LINE_BYTES % BUCKET_COUNT;
}

static void read_line(const struct store_editor *editor, struct open_line *open)
{
    const struct stored_line *const *root =
        editor->store ? intern_entry(&editor->tables->nodes, editor->store - 1) : NULL;
    const struct stored_line *bucket = root ? root[bucket_of(open->line)] : NULL;
    const struct stored_line *found =
        bucket ? bsearch(&open->line, bucket, interned_size(bucket) / sizeof *bucket, sizeof *bucket,
                         compare_places)
               : NULL;
    if (found)
        memcpy(open->bytes, found->bytes, LINE_BYTES);
    else
        initial_line(editor->tables, open->line, open->bytes);
}

uint8_t *store_at(struct store_editor *editor, uint64_t place, bool writes)
{
    uint64_t line = place_line(place);
    if (!editor->lines)
        editor->lines = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    if (!editor->latest || editor->latest->line != line)
        editor->latest = g_hash_table_lookup(editor->lines, &line);
    if (!editor->latest) {
        editor->latest = g_new(struct open_line, 1);
        *editor->latest = (struct open_line){line};
        read_line(editor, editor->latest);
        g_hash_table_add(editor->lines, editor->latest);
    }
    editor->latest->is_written |= writes;
    return editor->latest->bytes + place % LINE_BYTES;
}

/* `written` holds the bucket's new lines. */
static const struct stored_line *merge_bucket(struct byte_tables *tables, const struct stored_line *old,
                                              GArray *written)
{
    g_array_sort(written, compare_places);
    unsigned count = written->len;
    for (size_t i = 0; old && i < interned_size(old) / sizeof *old; i++)
        if (!bsearch(&old[i], written->data, count, sizeof *old, compare_places))
            g_array_append_val(written, old[i]);
    g_array_sort(written, compare_places);
    return intern_copy(&tables->nodes, written->data, written->len * sizeof *old);
}

uint32_t store_close(struct store_editor *editor)
{
    if (!editor->lines)
        return editor->store;
    struct byte_tables *tables = editor->tables;
    GArray *written[BUCKET_COUNT] = {0};
    uint32_t changed = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, editor->lines);
    for (const struct open_line *open; g_hash_table_iter_next(&iterator, (void **)&open, NULL);) {
        if (!open->is_written)
            continue;
        unsigned bucket = bucket_of(open->line);
        if (!written[bucket])
            written[bucket] = g_array_new(FALSE, FALSE, sizeof(struct stored_line));
        struct stored_line stored = {open->line, intern_copy(&tables->blocks, open->bytes, LINE_BYTES)};
        g_array_append_val(written[bucket], stored);
        changed |= 1U << bucket;
    }
    g_hash_table_unref(editor->lines);
    const struct stored_line *root[BUCKET_COUNT] = {0};
    if (changed && editor->store)
        memcpy(root, intern_entry(&tables->nodes, editor->store - 1), sizeof root);
    FOR_EACH_BIT(bucket, changed) {
        root[bucket] = merge_bucket(tables, root[bucket], written[bucket]);
        g_array_unref(written[bucket]);
    }
    *editor = (struct store_editor){tables,
                                    changed ? intern(&tables->nodes, root, sizeof root) + 1 : editor->store};
    return editor->store;
}
