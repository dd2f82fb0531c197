/* Which of a wave's requests keep their order. */
#pragma once

#include "sim/litmus/model/model.h"

/* Whether the later request, which has issued, must let the older take a step first. */
bool request_follows(const struct model *model, const struct request *older, const struct request *later);

/* Whether two of a wave's accesses to the same bytes take effect as they were issued. A scalar load keeps no
 * order, and a copy only with those of its kind. */
bool accesses_keep_order(const struct request *older, const struct request *later);

/* Whether it is a write-back that waits for the writes in its queues. */
static inline bool write_back_waits(const struct model *model, const struct request *request)
{
    return request_writes_back(request) && request_uses(request, model->holds_stores ? CACHE_GL1 : CACHE_GL0);
}

/* Whether the later request's step takes an earlier one to data with it: through LDS, or into a CU that
 * another wave shares. */
static inline bool is_pushed_ahead(const struct model *model, unsigned thread, const struct request *earlier,
                                   const struct request *later)
{
    if (!earlier->is_data || earlier->phase != PHASE_ISSUED || later->phase != PHASE_ISSUED)
        return false;
    if (model->holds_stores)
        return request_follows(model, earlier, later);
    return earlier->path == later->path &&
           (later->path == PATH_LDS ||
            (later->path == PATH_VECTOR && model->neighbours[thread] != 1U << thread));
}

/* Whether what it pushes ahead is then done, and not only queued. */
static inline bool push_completes(const struct model *model, const struct request *later)
{
    return later->path == PATH_LDS || model->holds_stores;
}
