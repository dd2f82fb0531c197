/* Pools for stream-ordered memory. They keep none back, so that a use after a free is always found. */
#include "api/hip/calls/calls.h"

/* hipMemPoolAttr has three switches of type int, from 1, and then a threshold. Statistics follow. */
enum { RELEASE_THRESHOLD = 4 };

struct memory_pool {
    uint64_t settings[RELEASE_THRESHOLD + 1];
};

static const struct memory_pool USUAL = {{0, true, true, true}};
static GHashTable *valid_pools;
static struct memory_pool *default_pool, *current_pool;

static enum hip_error check_pool(const struct memory_pool *pool)
{
    return fail(handle_is_valid(valid_pools, pool) ? HIP_SUCCESS : HIP_INVALID_VALUE);
}

HIP_API hipMemPoolCreate(struct memory_pool **result, const void *properties)
{
    HIP_CALL;
    return properties ? GIVE(result, handle_add(&valid_pools, g_memdup2(&USUAL, sizeof USUAL)))
                      : fail(HIP_INVALID_VALUE);
}

HIP_API hipMemPoolDestroy(struct memory_pool *pool)
{
    HIP_CALL;
    if (pool == default_pool || !handle_remove(valid_pools, pool))
        return fail(HIP_INVALID_VALUE);
    current_pool = current_pool == pool ? NULL : current_pool;
    g_free(pool);
    return HIP_SUCCESS;
}

HIP_API hipDeviceGetDefaultMemPool(struct memory_pool **result, int device)
{
    HIP_CALL;
    if (!default_pool)
        hipMemPoolCreate(&default_pool, &USUAL);
    return hipSetDevice(device) ? last_error : GIVE(result, default_pool);
}

HIP_API hipDeviceGetMemPool(struct memory_pool **result, int device)
{
    HIP_CALL;
    return current_pool && device == 0 ? GIVE(result, current_pool)
                                       : hipDeviceGetDefaultMemPool(result, device);
}

HIP_API hipDeviceSetMemPool(int device, struct memory_pool *pool)
{
    HIP_CALL;
    if (hipSetDevice(device) || check_pool(pool))
        return last_error;
    current_pool = pool;
    return HIP_SUCCESS;
}

/* The size of the setting; 0 after `fail`. */
static size_t setting_size(const struct memory_pool *pool, unsigned attribute, const void *value)
{
    if (check_pool(pool) || fail(value && attribute ? HIP_SUCCESS : HIP_INVALID_VALUE) ||
        (attribute > RELEASE_THRESHOLD && lacking("for a pool's statistics")))
        return 0;
    return attribute == RELEASE_THRESHOLD ? sizeof(uint64_t) : sizeof(int);
}

HIP_API hipMemPoolSetAttribute(struct memory_pool *pool, unsigned attribute, const void *value)
{
    HIP_CALL;
    size_t size = setting_size(pool, attribute, value);
    if (size)
        memcpy(&pool->settings[attribute], value, size);
    return size ? HIP_SUCCESS : last_error;
}

HIP_API hipMemPoolGetAttribute(const struct memory_pool *pool, unsigned attribute, void *value)
{
    HIP_CALL;
    size_t size = setting_size(pool, attribute, value);
    if (size)
        memcpy(value, &pool->settings[attribute], size);
    return size ? HIP_SUCCESS : last_error;
}

HIP_API hipMemPoolTrimTo(const struct memory_pool *pool)
{
    HIP_CALL;
    return check_pool(pool);
}

HIP_API hipMallocFromPoolAsync(void **result, size_t size, const struct memory_pool *pool, void *stream)
{
    HIP_CALL;
    return check_pool(pool) ? last_error : hipMallocAsync(result, size, stream);
}
