/* Contexts, which HIP keeps for programs that were written for CUDA's driver. As there, a device has one. */
#include "api/hip/calls/calls.h"

static char only_context;

static enum hip_error check_context(const void *context)
{
    return fail(context == &only_context ? HIP_SUCCESS : HIP_INVALID_CONTEXT);
}

HIP_API hipDevicePrimaryCtxRetain(void **result, int device)
{
    return hipSetDevice(device) ? last_error : GIVE(result, &only_context);
}

HIP_API hipDevicePrimaryCtxRelease(int device)
{
    return hipSetDevice(device);
}

HIP_API hipCtxCreate(void **result, unsigned flags, int device)
{
    return hipDevicePrimaryCtxRetain(result, device);
}

HIP_API hipCtxGetCurrent(void **result)
{
    return hipDevicePrimaryCtxRetain(result, 0);
}

HIP_API hipCtxSetCurrent(void *context)
{
    return context ? check_context(context) : HIP_SUCCESS;
}

HIP_API hipCtxPushCurrent(void *context)
{
    return check_context(context);
}

HIP_ALIAS(hipCtxDestroy, hipCtxPushCurrent);

HIP_API hipCtxPopCurrent(void **result)
{
    return result ? hipCtxGetCurrent(result) : HIP_SUCCESS;
}

HIP_API hipCtxGetDevice(int *device)
{
    return hipGetDevice(device);
}

HIP_API hipCtxSynchronize(void)
{
    return hipDeviceSynchronize();
}
