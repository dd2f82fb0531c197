#include "api/hip/allocations.h"

#include "base/large_pages.h"
#include "base/sorted.h"

#include <sys/mman.h>
#include <unistd.h>

/* An overrun that is no longer than the allocation itself, plus this, is put down to the right one. */
enum { GAP_BYTES = 1 << 20 };
/* Freed memory keeps its addresses for so many frees, so that a later use is told from a stray one. */
enum { FREES_REMEMBERED = 4096 };

static GTree *allocations; /* By start. */
static GQueue freed;
static size_t device_bytes;

static size_t margin_of(size_t size)
{
    return (size / 2 / GAP_BYTES + 1) * GAP_BYTES;
}

void *reserve_memory(size_t size)
{
    uint8_t *area = mmap(NULL, size + 2 * margin_of(size), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return area == MAP_FAILED ? NULL : area + margin_of(size);
}

static int compare_addresses(const void *a, const void *b)
{
    return COMPARE((uintptr_t)a, (uintptr_t)b);
}

static char *title_of(const struct call_site *site)
{
    return site->variable
               ? g_strdup_printf("`%s` (from %s at %s)", site->variable, runtime.call_name, site->words)
               : g_strdup_printf("the memory from %s at %s", runtime.call_name, site->words);
}

struct allocation *allocation_new(enum allocation_kind kind, void *start, size_t size, const char *name)
{
    if (size > (kind == ALLOCATION_DEVICE ? DEVICE_MEMORY_BYTES - device_bytes : REGION_REACH))
        return NULL;
    start = start ? start : reserve_memory(size);
    if (!start)
        return NULL;
    struct allocation *allocation = g_new(struct allocation, 1);
    *allocation = (struct allocation){kind, start, size, .made_at = call_site_at(runtime.caller)};
    if (kind == ALLOCATION_DEVICE) {
        large_pages_prefer(start, size);
        device_bytes += size;
        allocation->written = g_malloc0(size / 8 + 1);
    }
    allocations = allocations ? allocations : g_tree_new(compare_addresses);
    g_tree_insert(allocations, start, allocation);
    char *title = name ? g_strdup(name) : title_of(allocation->made_at);
    memory_map(runtime.memory, (struct region){(uintptr_t)start, size, NULL, title, NO_ARGUMENT,
                                               .written = allocation->written});
    return allocation;
}

static void forget(struct allocation *allocation)
{
    memory_unmap(runtime.memory, (uintptr_t)allocation->start);
    g_tree_remove(allocations, allocation->start);
    if (allocation->freed_at) {
        size_t margin = margin_of(allocation->size);
        munmap(allocation->start - margin, allocation->size + 2 * margin);
    }
    g_free(allocation);
}

void allocation_free(struct allocation *allocation)
{
    if (allocation->kind == ALLOCATION_REGISTERED || allocation->kind == ALLOCATION_MODULE) {
        forget(allocation);
        return;
    }
    uintptr_t start = (uintptr_t)allocation->start;
    allocation->freed_at = call_site_at(runtime.caller);
    char *name = g_strdup(memory_holding(runtime.memory, start)->name);
    memory_map(runtime.memory, (struct region){start, .name = name, NO_ARGUMENT, .is_freed = true});
    madvise(allocation->start, allocation->size, MADV_DONTNEED);
    device_bytes -= allocation->kind == ALLOCATION_DEVICE ? allocation->size : 0;
    g_clear_pointer(&allocation->written, g_free);
    g_queue_push_tail(&freed, allocation);
    if (freed.length > FREES_REMEMBERED)
        forget(g_queue_pop_head(&freed));
}

void allocations_free_all(void)
{
    g_autoptr(GPtrArray) live = g_ptr_array_new_with_free_func((GDestroyNotify)allocation_free);
    for (GTreeNode *node = allocations ? g_tree_node_first(allocations) : NULL; node;
         node = g_tree_node_next(node)) {
        struct allocation *allocation = g_tree_node_value(node);
        if (allocation->kind != ALLOCATION_MODULE && !allocation->freed_at && !allocation->is_variable)
            g_ptr_array_add(live, allocation);
    }
}

size_t allocated_device_bytes(void)
{
    return device_bytes;
}

static bool has_in_reach(const struct allocation *allocation, const void *address)
{
    bool has_gaps = allocation->kind != ALLOCATION_REGISTERED && allocation->kind != ALLOCATION_MODULE;
    size_t margin = has_gaps ? margin_of(allocation->size) : 0;
    return (uintptr_t)address - (uintptr_t)allocation->start + margin < allocation->size + 2 * margin;
}

struct allocation *allocation_near(const void *address)
{
    if (!allocations)
        return NULL;
    GTreeNode *above = g_tree_upper_bound(allocations, address);
    GTreeNode *nodes[] = {above ? g_tree_node_previous(above) : g_tree_node_last(allocations), above};
    for (size_t i = 0; i < G_N_ELEMENTS(nodes); i++)
        if (nodes[i] && has_in_reach(g_tree_node_value(nodes[i]), address))
            return g_tree_node_value(nodes[i]);
    return NULL;
}

struct allocation *allocation_holding(const void *address)
{
    struct allocation *allocation = allocation_near(address);
    return allocation && allocation_has_room(allocation, address, 1) ? allocation : NULL;
}

/* With MS_ASYNC, Linux only checks that every page is mapped. */
bool process_has_memory(const void *start, size_t size)
{
    size_t skipped = (uintptr_t)start % getpagesize();
    return size <= PTRDIFF_MAX && msync((uint8_t *)start - skipped, skipped + size, MS_ASYNC) == 0;
}

bool allocations_overlap(const void *start, size_t size)
{
    GTreeNode *above = allocations ? g_tree_upper_bound(allocations, start) : NULL;
    return allocation_holding(start) ||
           (above && (uintptr_t)g_tree_node_key(above) - (uintptr_t)start < size);
}

static bool bit_at(const uint8_t *bits, size_t index)
{
    return bits[index / 8] >> index % 8 & 1;
}

/* A source has a byte to spare at its end. */
static void copy_bits(uint8_t *to, const uint8_t *source, size_t first_bit, size_t bytes)
{
    const uint8_t *from = source + first_bit / 8;
    if (first_bit % 8 == 0)
        memmove(to, from, bytes);
    else
        for (size_t i = 0; i < bytes; i++)
            to[i] = (from[i] | from[i + 1] << 8) >> first_bit % 8;
}

void allocation_copy_written(struct allocation *to, const void *to_address, const struct allocation *from,
                             const void *from_address, size_t size)
{
    if (!to || !to->written)
        return;
    const uint8_t *source = from ? from->written : NULL;
    size_t at = (const uint8_t *)to_address - to->start;
    size_t from_at = source ? (size_t)((const uint8_t *)from_address - from->start) : at;
    for (size_t step; size > 0; at += step, from_at += step, size -= step) {
        step = at % 8 == 0 && size >= 8 ? size / 8 * 8 : 1;
        if (step == 1)
            to->written[at / 8] =
                (to->written[at / 8] & ~(1U << at % 8)) | (!source || bit_at(source, from_at)) << at % 8;
        else if (source)
            copy_bits(to->written + at / 8, source, from_at, step / 8);
        else
            memset(to->written + at / 8, UINT8_MAX, step / 8);
    }
}

bool allocation_is_unwritten(const struct allocation *allocation, const void *address, size_t size)
{
    if (!allocation || !allocation->written)
        return false;
    for (size_t at = (const uint8_t *)address - allocation->start, end = at + size; at < end; at++)
        if (bit_at(allocation->written, at))
            return false;
    return true;
}
