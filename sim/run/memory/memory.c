#include "sim/run/memory/memory.h"

#include <inttypes.h>
#include <string.h>

static void region_clear(void *data)
{
    struct region *region = data;
    g_bytes_unref(region->initial);
    g_free(region->name);
}

struct memory *memory_new(bool is_boundless)
{
    struct memory *memory = g_new0(struct memory, 1);
    memory->regions = g_array_new(FALSE, FALSE, sizeof(struct region));
    g_array_set_clear_func(memory->regions, region_clear);
    memory->is_boundless = is_boundless;
    memory->clobbered_by = NO_STATEMENT;
    return memory;
}

void memory_free(struct memory *memory)
{
    g_array_unref(memory->regions);
    pages_clear(&memory->pages, NULL, NULL);
    unknown_words_clear(&memory->unknown);
    if (memory->in_mall && !memory->is_fork) {
        cache_clear(memory->in_mall);
        g_free(memory->in_mall);
    }
    g_free(memory);
}

static const struct region *region_at(const struct memory *memory, unsigned index)
{
    return &g_array_index(memory->regions, struct region, index);
}

static inline unsigned regions_up_to(const struct memory *memory, uint64_t address)
{
    unsigned low = 0, high = memory->regions->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (region_at(memory, middle)->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void fill_page(const struct memory *memory, uint64_t start, uint8_t *page)
{
    for (unsigned i = regions_up_to(memory, start + PAGE_BYTES - 1); i-- > 0;) {
        const struct region *region = region_at(memory, i);
        size_t size = 0;
        const uint8_t *initial = region->initial ? g_bytes_get_data(region->initial, &size) : NULL;
        uint64_t from = MAX(start, region->address), to = MIN(start + PAGE_BYTES, region->address + size);
        if (from < to)
            memcpy(page + (from - start), initial + (from - region->address), to - from);
        if (region->address <= start)
            break;
    }
}

void memory_map(struct memory *memory, struct region region)
{
    unsigned index = regions_up_to(memory, region.address);
    bool replaces = index > 0 && region_at(memory, index - 1)->address == region.address;
    if (replaces)
        g_array_remove_index(memory->regions, --index);
    g_array_insert_val(memory->regions, index, region);
    memset(memory->views, 0, sizeof memory->views);
    memory->has_unwritten |= region.written != NULL;
    for (uint64_t done = 0; replaces && done < region.size; done += PAGE_BYTES) {
        uint8_t *page = pages_find(&memory->pages, (region.address + done) / PAGE_BYTES);
        if (page)
            fill_page(memory, region.address + done, memset(page, 0, PAGE_BYTES));
    }
}

void memory_unmap(struct memory *memory, uint64_t address)
{
    unsigned index = regions_up_to(memory, address);
    g_assert(index > 0 && region_at(memory, index - 1)->address == address);
    g_array_remove_index(memory->regions, index - 1);
    memset(memory->views, 0, sizeof memory->views);
}

const struct region *memory_holding(const struct memory *memory, uint64_t address)
{
    const struct region *region = memory_nearest(memory, address);
    return region_holds(region, address, 1) ? region : NULL;
}

const struct region *memory_nearest(const struct memory *memory, uint64_t address)
{
    unsigned index = regions_up_to(memory, address);
    const struct region *below = index > 0 ? region_at(memory, index - 1) : NULL;
    const struct region *above = index < memory->regions->len ? region_at(memory, index) : NULL;
    if (!below || !above || region_holds(below, address, 1))
        return below ? below : above;
    return address - (below->address + below->size) <= above->address - address ? below : above;
}

const struct region *memory_of_argument(const struct memory *memory, unsigned argument)
{
    for (unsigned i = memory->regions->len; i-- > 0;)
        if (region_at(memory, i)->argument == (int)argument)
            return region_at(memory, i);
    return NULL;
}

char *space_describe(const struct memory *memory, enum space space, uint64_t address)
{
    if (space != SPACE_GLOBAL)
        return g_strdup_printf("%s offset %" PRId64, space == SPACE_LDS ? "LDS" : "scratch",
                               (int64_t)address);
    const struct region *region = memory_nearest(memory, address);
    if (region_is_near(region, address))
        return g_strdup_printf("byte %" PRId64 " of %s", (int64_t)(address - region->address), region->name);
    return g_strdup_printf("address 0x%" PRIx64, address);
}

/* NULL if they do not lie anywhere in one piece. */
static const uint8_t *first_contents_of(const struct memory *memory, uint64_t number)
{
    static const uint8_t zeros[PAGE_BYTES];
    const struct region *region = memory_holding(memory, number * PAGE_BYTES);
    if (memory->first_contents && (!region || region->is_inherited))
        return memory->first_contents(memory->context, number);
    if (!region_holds(region, number * PAGE_BYTES, PAGE_BYTES))
        return NULL;
    size_t size = 0, offset = number * PAGE_BYTES - region->address;
    const uint8_t *initial = region->initial ? g_bytes_get_data(region->initial, &size) : NULL;
    return offset >= size ? zeros : offset + PAGE_BYTES <= size ? initial + offset : NULL;
}

static const uint8_t *set_view(struct memory *memory, uint64_t number, const uint8_t *bytes, bool is_lasting)
{
    memory->views[number_hash(number) % MEMORY_VIEWS] = (struct page_view){number, bytes, is_lasting};
    return bytes;
}

uint8_t *memory_add_page(struct memory *memory, uint64_t number)
{
    const uint8_t *contents = first_contents_of(memory, number);
    uint8_t *page = contents ? g_memdup2(contents, PAGE_BYTES) : g_malloc0(PAGE_BYTES);
    if (!contents)
        fill_page(memory, number * PAGE_BYTES, page);
    set_view(memory, number, pages_put(&memory->pages, number, page), false);
    return page;
}

/* What a launch touches of boundless memory is limited by counting its pages. */
const uint8_t *memory_view_page(struct memory *memory, uint64_t number)
{
    const uint8_t *page = pages_find(&memory->pages, number);
    bool is_first = !page && !memory->is_boundless;
    if (is_first)
        page = first_contents_of(memory, number);
    return page ? set_view(memory, number, page, is_first) : memory_add_page(memory, number);
}

void memory_forget_page(struct memory *memory, uint64_t number)
{
    pages_remove(&memory->pages, number);
    set_view(memory, number, NULL, false);
}

bool memory_pass_page(struct memory *to, struct memory *from, uint64_t number)
{
    uint8_t *page =
        to->is_in_process || pages_find(&to->pages, number) ? NULL : pages_take(&from->pages, number);
    if (page) {
        set_view(from, number, NULL, false);
        set_view(to, number, pages_put(&to->pages, number, page), false);
    }
    return page;
}

void memory_mark_written(const struct memory *memory, uint64_t start, uint64_t end)
{
    const struct region *region =
        memory->has_unwritten && !memory->consults_written ? memory_holding(memory, start) : NULL;
    if (!region || !region->written)
        return;
    end = MIN(end - region->address, region->size);
    for (uint64_t at = start - region->address, count; at < end; at += count) {
        count = MIN(end - at, 8 - at % 8);
        region->written[at / 8] |= ((1U << count) - 1) << at % 8;
    }
}

uint32_t memory_unknown_in(const struct memory *memory, uint64_t address, uint64_t size)
{
    uint32_t origin = unknown_words_in(&memory->unknown, address, size);
    return MIN(origin, memory->clobbered_by);
}

void memory_read(struct memory *memory, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = MIN(size - done, PAGE_BYTES - (address + done) % PAGE_BYTES);
        memcpy((uint8_t *)bytes + done, memory_to_read(memory, address + done), piece);
    }
}

void memory_write(struct memory *memory, uint64_t address, const void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = MIN(size - done, PAGE_BYTES - (address + done) % PAGE_BYTES);
        memcpy(memory_at(memory, address + done), (const uint8_t *)bytes + done, piece);
    }
}

void memory_save(struct memory *memory, uint64_t address, uint64_t size, FILE *stream)
{
    for (uint64_t done = 0; done < size && !ferror(stream); done += PAGE_BYTES) {
        uint8_t page[PAGE_BYTES];
        memory_read(memory, address + done, page, MIN(PAGE_BYTES, size - done));
        fwrite(page, 1, MIN(PAGE_BYTES, size - done), stream);
    }
}
