/* Runs a test on the timed machine under many seeds, as litmus7 runs one on hardware. */
#pragma once

#include "sim/litmus/model/model.h"
#include "sim/run/figures.h"

struct histogram {
    struct intern_table states; /* The final ones that pass the filter. */
    GArray *runs;               /* uint32_t, by state */
    uint32_t hung, undecided;
};

struct sampling {
    const struct machine *machine; /* NULL for the target's own. */
    uint32_t runs, first_seed;
    uint32_t *progress; /* If not NULL, the count of runs is stored here, atomically. */
};

/* The model says whose copy of a location in LDS is observed. */
struct histogram litmus_sample(const struct model *model, const struct sampling *sampling);
void histogram_clear(struct histogram *histogram);
