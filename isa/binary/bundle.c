#include "isa/binary/bundle.h"

#include "base/bytes.h"
#include "base/large_pages.h"
#include "base/sorted.h"
#include "isa/binary/inflater.h"

#define OFFLOAD_BINARY_MAGIC "\x10\xff\x10\xad"

#define GIB (UINT64_C(1) << 30)
#define EXPANDED_BUNDLE_LIMIT (8 * GIB)
#define EXPANDED_ENTRY_LIMIT GIB

enum { ENTRY_LIMIT = 4096, LONGEST_ENTRY_NAME = 1024, PEEK_SIZE = 64, WHOLE_BUNDLE_LIMIT = 128 << 20 };

/* A compressed bundle's header. */
enum { VERSION_AT = 4, METHOD_AT = 6, SIZES_AT = 8, HASH_SIZE = 8 };
/* By version: the widths of the compressed and of the expanded size. */
static const struct {
    uint8_t total, expanded;
} widths[] = {[1] = {0, 4}, [2] = {4, 4}, [3] = {8, 8}};

/* A bundle's bytes, which can only be read forward if they are compressed. */
struct bundle {
    struct unpacking *unpacking;
    struct span bytes;
    struct inflater *inflater; /* NULL for a plain bundle. */
    uint64_t size, position;
};

struct entry {
    uint64_t offset, size;
    char *name;
};

bool bundle_recognises(struct span bytes)
{
    return has_magic(bytes, BUNDLE_MAGIC) || has_magic(bytes, COMPRESSED_MAGIC) ||
           has_magic(bytes, OFFLOAD_BINARY_MAGIC);
}

const char *bundle_target_id(const char *entry_name)
{
    /* From LLVM 23 on, the architecture may be "amdgpu", with a version after it. */
    const char *triple = strstr(entry_name, "-amdgcn-");
    triple = triple ? triple : strstr(entry_name, "-amdgpu");
    const char *processor = triple ? strstr(triple, "gfx") : NULL;
    return processor ? processor : triple ? triple + 1 : NULL;
}

static bool fail_damaged(const struct unpacking *unpacking)
{
    return reading_fail(&unpacking->reading, "the offload bundle is truncated or damaged");
}

static bool read_next(struct bundle *bundle, void *out, size_t size)
{
    if (!range_fits(bundle->position, size, bundle->size))
        return false;
    if (!bundle->inflater)
        memcpy(out, bundle->bytes.start + bundle->position, size);
    bundle->position += size;
    return !bundle->inflater || inflater_read(bundle->inflater, out, size);
}

static bool read_number(struct bundle *bundle, uint64_t *number)
{
    bool read = read_next(bundle, number, sizeof *number);
    *number = GUINT64_FROM_LE(*number);
    return read;
}

static bool read_table(struct bundle *bundle, GArray *entries)
{
    char magic[sizeof BUNDLE_MAGIC - 1];
    uint64_t count = 0;
    if (!read_next(bundle, magic, sizeof magic) || memcmp(magic, BUNDLE_MAGIC, sizeof magic) != 0 ||
        !read_number(bundle, &count) || count > ENTRY_LIMIT)
        return false;
    while (entries->len < count) {
        struct entry entry = {0};
        uint64_t length = 0;
        char name[LONGEST_ENTRY_NAME];
        if (!read_number(bundle, &entry.offset) || !read_number(bundle, &entry.size) ||
            !read_number(bundle, &length) || length > sizeof name || !read_next(bundle, name, length) ||
            !range_fits(entry.offset, entry.size, bundle->size))
            return false;
        entry.name = g_strndup(name, length);
        g_array_append_val(entries, entry);
    }
    return true;
}

/* NULL if the stream is damaged. */
static char *read_expanded(struct inflater *inflater, size_t size)
{
    g_autofree char *bytes = g_malloc(size);
    large_pages_prefer(bytes, size);
    return inflater_read(inflater, bytes, size) ? g_steal_pointer(&bytes) : NULL;
}

static bool unpack_entry(struct bundle *bundle, const struct entry *entry, const char *target_id)
{
    struct unpacking *unpacking = bundle->unpacking;
    if (!bundle->inflater) {
        unpacking->take_entry(unpacking, target_id,
                              (struct span){bundle->bytes.start + entry->offset, entry->size});
        return true;
    }
    if (entry->size > EXPANDED_ENTRY_LIMIT)
        return reading_fail(&unpacking->reading, "the code object for %s expands to more than %d GiB",
                            target_id, (int)(EXPANDED_ENTRY_LIMIT / GIB));
    size_t size = unpacking->only_headers ? MIN(entry->size, PEEK_SIZE) : entry->size;
    g_autofree char *bytes =
        inflater_skip_to(bundle->inflater, entry->offset) ? read_expanded(bundle->inflater, size) : NULL;
    if (!bytes)
        return fail_damaged(unpacking);
    unpacking->take_entry(unpacking, target_id, (struct span){bytes, size});
    return true;
}

static void entry_clear(void *element)
{
    g_free(((struct entry *)element)->name);
}

static int compare_offsets(const void *a, const void *b)
{
    const struct entry *first = a, *second = b;
    return COMPARE(first->offset, second->offset);
}

/* Leaves `position` at the bundle's end. False after a problem or a stop. */
static bool unpack_entries(struct bundle *bundle)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    g_array_set_clear_func(entries, entry_clear);
    if (!read_table(bundle, entries))
        return fail_damaged(bundle->unpacking);
    g_array_sort(entries, compare_offsets);
    for (unsigned i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);
        if (entry->size && entry->offset < bundle->position)
            return fail_damaged(bundle->unpacking);
        const char *target_id = bundle_target_id(entry->name);
        if (target_id && entry->size && reading_selects(&bundle->unpacking->reading, target_id, true) &&
            (!unpack_entry(bundle, entry, target_id) || bundle->unpacking->stopped))
            return false;
        bundle->position = MAX(bundle->position, entry->offset + entry->size);
    }
    return true;
}

/* A small bundle is expanded in one piece, which spares the decompressor a window as large again. */
static bool unpack_expanding(struct unpacking *unpacking, struct inflater *inflater, uint64_t size)
{
    if (size > WHOLE_BUNDLE_LIMIT || unpacking->only_headers)
        return unpack_entries(&(struct bundle){unpacking, .inflater = inflater, .size = size});
    g_autofree char *bytes = read_expanded(inflater, size);
    return bytes ? unpack_entries(&(struct bundle){unpacking, {bytes, size}, .size = size})
                 : fail_damaged(unpacking);
}

/* Each of these returns how many bytes the wrapper took, or 0 if the walk cannot go on. */

static size_t unpack_plain(struct unpacking *unpacking, struct span bytes)
{
    struct bundle bundle = {unpacking, bytes, .size = bytes.length};
    return unpack_entries(&bundle) ? bundle.position : 0;
}

static size_t unpack_compressed(struct unpacking *unpacking, struct span bytes)
{
    if (bytes.length < SIZES_AT)
        return fail_damaged(unpacking);
    unsigned version = little_endian(bytes.start + VERSION_AT, 2),
             method = little_endian(bytes.start + METHOD_AT, 2);
    if (version == 0 || version >= G_N_ELEMENTS(widths) || method >= COMPRESSION_COUNT)
        return reading_fail(&unpacking->reading, "compressed bundles of version %u, method %u are not known",
                            version, method);
    size_t header = SIZES_AT + widths[version].total + widths[version].expanded + HASH_SIZE;
    if (bytes.length < header)
        return fail_damaged(unpacking);
    uint64_t size = little_endian(bytes.start + SIZES_AT + widths[version].total, widths[version].expanded);
    if (size > EXPANDED_BUNDLE_LIMIT)
        return reading_fail(&unpacking->reading,
                            "the bundle claims to expand to %" G_GUINT64_FORMAT " GiB, and the limit is %d",
                            size / GIB, (int)(EXPANDED_BUNDLE_LIMIT / GIB));

    struct span stream = span_between(bytes.start + header, span_end(bytes));
    struct inflater *inflater = inflater_new(method, stream);
    size_t consumed = 0;
    if (unpack_expanding(unpacking, inflater, size) && !inflater_finish(inflater, size, &consumed))
        consumed = fail_damaged(unpacking);
    inflater_free(inflater);
    return consumed ? header + consumed : 0;
}

/* Version 1 has one entry, and version 2 a count of them in the place of that one's size. */
static size_t unpack_offload_binary(struct unpacking *unpacking, struct span bytes)
{
    enum { SIZE_AT = 8, ENTRY_OFFSET_AT = 16, COUNT_AT = 24, HEADER_SIZE = 32 };
    enum { IMAGE_OFFSET_AT = 24, IMAGE_SIZE_AT = 32, ENTRY_SIZE = 40 };

    if (bytes.length < HEADER_SIZE)
        return fail_damaged(unpacking);
    unsigned version = little_endian(bytes.start + VERSION_AT, 4);
    if (version != 1 && version != 2)
        return reading_fail(&unpacking->reading, "offload binaries of version %u are not known", version);
    uint64_t size = little_endian(bytes.start + SIZE_AT, 8),
             entry = little_endian(bytes.start + ENTRY_OFFSET_AT, 8),
             count = version == 1 ? 1 : little_endian(bytes.start + COUNT_AT, 8), taken = HEADER_SIZE;
    if (size > bytes.length || size < HEADER_SIZE || count > ENTRY_LIMIT ||
        !range_fits(entry, count * ENTRY_SIZE, size))
        return fail_damaged(unpacking);
    for (; count && !unpacking->stopped; count--, entry += ENTRY_SIZE) {
        uint64_t image = little_endian(bytes.start + entry + IMAGE_OFFSET_AT, 8);
        uint64_t image_size = little_endian(bytes.start + entry + IMAGE_SIZE_AT, 8);
        if (image_size == 0)
            continue;
        if (image < taken || !range_fits(image, image_size, size))
            return fail_damaged(unpacking);
        unpacking->take_entry(unpacking, NULL, (struct span){bytes.start + image, image_size});
        taken = image + image_size;
    }
    return size;
}

void bundles_unpack(struct unpacking *unpacking, struct span bytes, entry_taker take)
{
    unpacking->take_entry = take;
    for (size_t at = 0, taken = 1; taken && at < bytes.length && !unpacking->stopped; at += taken) {
        struct span rest = {bytes.start + at, bytes.length - at};
        if (rest.start[0] == 0)
            taken = 1;
        else if (has_magic(rest, BUNDLE_MAGIC))
            taken = unpack_plain(unpacking, rest);
        else if (has_magic(rest, COMPRESSED_MAGIC))
            taken = unpack_compressed(unpacking, rest);
        else if (has_magic(rest, OFFLOAD_BINARY_MAGIC))
            taken = unpack_offload_binary(unpacking, rest);
        else
            taken = fail_damaged(unpacking);
    }
}

size_t bundle_extent(const char *start)
{
    if (!strncmp(start, COMPRESSED_MAGIC, strlen(COMPRESSED_MAGIC))) {
        unsigned version = little_endian(start + VERSION_AT, 2);
        return version < G_N_ELEMENTS(widths) ? little_endian(start + SIZES_AT, widths[version].total) : 0;
    }
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    g_array_set_clear_func(entries, entry_clear);
    struct bundle bundle = {.bytes = {start, 0}, .size = INT64_MAX};
    if (strncmp(start, BUNDLE_MAGIC, strlen(BUNDLE_MAGIC)) != 0 || !read_table(&bundle, entries))
        return 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);
        bundle.position = MAX(bundle.position, entry->offset + entry->size);
    }
    return bundle.position;
}
