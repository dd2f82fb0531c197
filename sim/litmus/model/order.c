#include "sim/litmus/model/order.h"

/* Vector operations enter in order, and so do LDS operations, which also keep behind vector reads. */
static bool follows_on_gfx120x(const struct model *model, const struct request *older,
                               const struct request *later)
{
    bool is_vector_read = older->path == PATH_VECTOR && (request_reads(older) || request_invalidates(older));
    return older->path == later->path ||
           (later->path == PATH_LDS && is_vector_read && !(model->switches & SWITCH_LDS_EARLY));
}

bool accesses_keep_order(const struct request *older, const struct request *later)
{
    if (later->path == PATH_SCALAR)
        return false;
    if (!request_is_copy(older) || !request_is_copy(later))
        return !request_is_copy(older) && !request_is_copy(later);
    if (older->counter == MODEL_TENSOR || later->counter == MODEL_TENSOR)
        return older->counter == later->counter;
    return later->path == PATH_VECTOR;
}

/* Accesses keep their order in LDS and to one address. A copy has yet to reach where it will write. */
static bool follows_on_gfx1250(const struct model *model, const struct request *older,
                               const struct request *later)
{
    if (request_writes_back(later))
        return (model->switches & SWITCH_ORDERED_CACHE_OPS) && older->path == PATH_VECTOR &&
               request_writes(older) && !request_is_copy(older);
    if (!request_is_access(later))
        return false;
    if (request_invalidates(older))
        return older->path == PATH_VECTOR && later->path == PATH_VECTOR && older->caches &&
               !older->is_passable;
    if (!request_is_access(older) || older->path == PATH_SCALAR)
        return false;
    if (request_is_copy(later) && later->kind == REQUEST_ATOMIC)
        return older->counter == later->counter;
    if (!accesses_keep_order(older, later))
        return false;
    if (later->path == PATH_LDS && !request_is_copy(later))
        return older->path == PATH_LDS;
    return (request_homes(older) | (older->transfer->then ? request_homes(older->transfer->then) : 0)) &
           request_homes(later);
}

bool request_follows(const struct model *model, const struct request *older, const struct request *later)
{
    if (later->path == PATH_SCALAR)
        return false;
    /* An arrival follows a tensor's stores until they are done. */
    if (older->phase != PHASE_ISSUED)
        return request_is_copy(later) && later->kind == REQUEST_ATOMIC && older->counter == later->counter;
    return model->holds_stores ? follows_on_gfx1250(model, older, later)
                               : follows_on_gfx120x(model, older, later);
}
