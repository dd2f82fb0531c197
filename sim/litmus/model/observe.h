/* The values that a test asks for, in a final state. */
#pragma once

#include "sim/litmus/model/model.h"

/* What each thread and the test's other observables have ended as. Threads that change places exchange only
 * the first. */
struct ending {
    uint32_t nodes[LITMUS_MAX_THREADS];
    uint64_t
        values[LITMUS_MAX_OBSERVED]; /* A buffer's is a store that holds every line of it that was written. */
};

void model_ending(struct model *model, struct ending *ending);
/* Gives the value of each observable, and returns what litmus_filter does. */
bool ending_observe(const struct model *model, const struct ending *ending, uint64_t *values);
/* Both, for the current state. */
bool model_observe(struct model *model, uint64_t *values);

/* The state is final. Obstructs it unless memory is as the launch file expects. */
void model_check_results(struct model *model);

/* The workgroups that may write a location in LDS, a bit for each. */
uint32_t model_lds_writers(const struct model *model, unsigned location);
