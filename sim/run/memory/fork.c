#include "sim/run/memory/fork.h"

struct memory_past memory_past_new(struct memory *memory, bool is_untouched)
{
    return (struct memory_past){memory, is_untouched, memory->clobbered_by, memory->heap_used,
                                PTHREAD_MUTEX_INITIALIZER};
}

void memory_past_clear(struct memory_past *past)
{
    pages_clear(&past->pages, NULL, NULL);
}

void memory_past_save(struct memory_past *past, const struct access_footprint *footprint)
{
    for (unsigned i = 0; i < footprint->count; i++)
        FOR_EACH_BLOCK(number, footprint->extents[i], __builtin_ctz(PAGE_BYTES))
            if (!pages_find(&past->pages, number))
                memory_read(past->memory, number * PAGE_BYTES, pages_add(&past->pages, number, PAGE_BYTES),
                            PAGE_BYTES);
}

static const uint8_t *page_in_past(void *context, uint64_t number)
{
    struct memory_past *past = context;
    pthread_mutex_lock(&past->lock);
    const uint8_t *page = pages_find(&past->pages, number);
    page = page ? page : memory_to_read(past->memory, number * PAGE_BYTES);
    pthread_mutex_unlock(&past->lock);
    return page;
}

struct memory *memory_fork(struct memory_past *past)
{
    const struct memory *memory = past->memory;
    struct memory *fork = memory_new(memory->is_boundless);
    for (unsigned i = 0; i < memory->regions->len; i++) {
        struct region region = g_array_index(memory->regions, struct region, i);
        region.initial = region.initial ? g_bytes_ref(region.initial) : NULL;
        region.name = g_strdup(region.name);
        region.is_inherited = true;
        region.written = NULL;
        g_array_append_val(fork->regions, region);
    }
    fork->places_given = memory->places_given;
    fork->kind = memory->kind;
    fork->in_mall = memory->in_mall;
    fork->is_fork = true;
    fork->clobbered_by = past->clobbered_by;
    fork->heap_used = past->heap_used;
    fork->first_contents = past->was_untouched ? memory->first_contents : page_in_past;
    fork->context = past->was_untouched ? memory->context : past;
    return fork;
}

void memory_consult_written(struct memory *fork, const struct memory *original)
{
    fork->consults_written = true;
    fork->has_unwritten = original->has_unwritten;
    for (unsigned i = 0; i < fork->regions->len; i++)
        g_array_index(fork->regions, struct region, i).written =
            g_array_index(original->regions, struct region, i).written;
}
