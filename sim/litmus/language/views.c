#include "sim/litmus/language/views.h"

enum { LARGEST_VIEW = VIEW_SPACES * LITMUS_MAX_THREADS + MAX_CELLS };

void views_init(struct views *views, unsigned thread_count, unsigned cell_count)
{
    *views = (struct views){.thread_count = thread_count, VIEW_SPACES * thread_count + cell_count};
    intern(&views->table, (uint8_t[LARGEST_VIEW]){0}, views->size);
}

uint32_t view_raised(struct views *views, uint32_t view, unsigned index, unsigned count)
{
    views->has_overflowed |= count > UINT8_MAX;
    if (view_get(views, view, index) >= count)
        return view;
    uint8_t counts[LARGEST_VIEW];
    memcpy(counts, intern_entry(&views->table, view), views->size);
    counts[index] = count;
    return intern(&views->table, counts, views->size);
}

uint32_t view_joined(struct views *views, uint32_t view, uint32_t more, unsigned spaces)
{
    if (more == EMPTY_VIEW || more == view)
        return view;
    uint8_t counts[LARGEST_VIEW];
    const uint8_t *ours = intern_entry(&views->table, view), *theirs = intern_entry(&views->table, more);
    for (unsigned i = 0; i < views->size; i++) {
        bool is_taken = i >= view_cell_index(views, 0) || (spaces >> i / views->thread_count & 1);
        counts[i] = is_taken ? MAX(ours[i], theirs[i]) : ours[i];
    }
    return intern(&views->table, counts, views->size);
}
