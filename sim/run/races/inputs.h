/* A shortcut of the hopeful detector. A launch only reads most of its buffers, and such reads conflict with
 * nothing. So a buffer's reads are only listed until it is first written, and past some number it is taken
 * for an input and they are not even listed. If it is written after all, the run has to be made again. */
#pragma once

#include "sim/run/machine/observer.h"
#include "sim/run/memory/memory.h"
#include "sim/run/races/shadow.h"

enum { RECENT_BUFFERS = 4 };

/* A zeroed one knows of no buffer. The regions must hold every access, and stay as they are. */
struct input_buffers {
    GHashTable *by_address;
    struct buffer_use *recent[RECENT_BUFFERS];
    unsigned next_recent;
    bool is_untimed; /* Few waves are then resident. */
};

void inputs_clear(struct input_buffers *inputs);

/* A quick look at whether the read is of a buffer that is taken for an input. It may miss that. */
bool inputs_hold(struct input_buffers *inputs, const struct memory *memory, const struct access_event *read);
/* False if the read has to go into the shadow. */
bool inputs_take_read(struct input_buffers *inputs, const struct memory *memory,
                      const struct access_event *read, const struct record_site *site);

/* Puts the listed reads of the buffers that the write reaches into the shadow. False if some are lost. */
bool inputs_take_write(struct input_buffers *inputs, const struct memory *memory,
                       const struct access_event *write, struct shadow *shadow, struct record_pool *pool);
