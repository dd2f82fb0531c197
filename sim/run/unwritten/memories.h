/* Which bits of LDS, of scratch memory and of some buffers hold nothing. */
#pragma once

#include "sim/run/machine/gpu.h"
#include "sim/run/unwritten/rows.h"

/* A zeroed one has nothing written. */
struct unwritten_lds {
    struct flat_store written; /* A bit for each bit. */
    size_t written_below;      /* Every byte up to here is. */
};

/* Likewise. There is a row for each word that has been reached. */
struct unwritten_scratch {
    struct unwritten_row *rows;
    size_t count;
};

/* The memories that one wave sees. Of global memory, only regions with a `written` map are followed. */
struct unwritten_memories {
    struct unwritten_lds *lds;
    struct unwritten_scratch *scratch;
    const struct memory *global;
};

/* Whether the access may read something that nothing has written. It needs only the event's footprint. */
bool memories_may_lack(struct unwritten_memories memories, const struct access_event *event);
/* Gives the unwritten bits of what it reads; false if there are none. */
bool memories_read(struct unwritten_memories memories, const struct access_event *event,
                   struct unwritten_data *data);
/* Records a store or an atomic, whose data has these unwritten bits, or none if `data` is NULL. */
void memories_write(struct unwritten_memories memories, const struct access_event *event,
                    const struct unwritten_data *data);

/* If every lane of the access is at the same whole words of scratch, as in a spill, gives their rows, which
 * last until the next call; otherwise NULL. */
struct unwritten_row *memories_rows(struct unwritten_memories memories, const struct access_event *event);

void unwritten_scratch_clear(struct unwritten_scratch *scratch);
