/* What a thread of a C or OpenCL test knows: which writes it has seen, and which accesses happen before it.
 */
#pragma once

#include "sim/litmus/memory/intern.h"
#include "sim/litmus/test.h"

/* OpenCL has a happens-before relation for each. */
enum view_space { VIEW_GLOBAL, VIEW_LOCAL, VIEW_SPACES };

enum { EVERY_VIEW_SPACE = (1 << VIEW_SPACES) - 1, MAX_CELLS = 256, EMPTY_VIEW = 0 };

/* A view is the number of an array of counts: for each space a clock of each thread, and then for each cell
 * the writes seen. A cell is a location, or a workgroup's copy of one in LDS. */
struct views {
    struct intern_table table;
    unsigned thread_count, size;
    bool has_overflowed;
};

void views_init(struct views *views, unsigned thread_count, unsigned cell_count);

static inline unsigned view_clock_index(const struct views *views, enum view_space space, unsigned thread)
{
    return space * views->thread_count + thread;
}

static inline unsigned view_cell_index(const struct views *views, unsigned cell)
{
    return VIEW_SPACES * views->thread_count + cell;
}

static inline unsigned view_get(const struct views *views, uint32_t view, unsigned index)
{
    return ((const uint8_t *)intern_entry(&views->table, view))[index];
}

/* With the count at least that much. */
uint32_t view_raised(struct views *views, uint32_t view, unsigned index, unsigned count);
/* With the writes that `more` has seen, and its clocks for a set of spaces. */
uint32_t view_joined(struct views *views, uint32_t view, uint32_t more, unsigned spaces);
