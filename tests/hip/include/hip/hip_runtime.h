/* As much of HIP as these tests use, so that they need no ROCm. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z)
    {
    }
};

typedef struct hip_stream *hipStream_t;
typedef struct hip_event *hipEvent_t;
typedef struct hip_graph *hipGraph_t, *hipGraphExec_t;
typedef struct hip_module *hipModule_t;
typedef struct hip_kernel *hipFunction_t;

enum { hipMemcpyDefault = 4, hipStreamNonBlocking = 1 };

extern "C" {
int __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);
int hipLaunchKernel(const void *, dim3, dim3, void **, size_t, hipStream_t);
int hipLaunchCooperativeKernel(const void *, dim3, dim3, void **, unsigned, hipStream_t);
int hipOccupancyMaxActiveBlocksPerMultiprocessor(int *, const void *, int, size_t);
int hipGetDevicePropertiesR0600(char *, int), hipDeviceGetAttribute(int *, int, int), hipSetDevice(int);
int hipDeviceSynchronize(), hipDeviceReset(), hipGetLastError(), hipMallocArray();
const char *hipGetErrorName(int);
int hipMalloc(void *, size_t), hipMallocManaged(void *, size_t, unsigned),
    hipHostMalloc(void *, size_t, unsigned);
int hipMallocPitch(void *, size_t *, size_t, size_t), hipHostRegister(void *, size_t, unsigned);
int hipFree(void *), hipFreeAsync(void *, hipStream_t);
int hipMemcpy(void *, const void *, size_t, int),
    hipMemcpyAsync(void *, const void *, size_t, int, hipStream_t);
int hipMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t, int);
int hipMemset(void *, int, size_t), hipMemsetAsync(void *, int, size_t, hipStream_t);
int hipMemsetD32(void *, int, size_t);
int hipMemcpyToSymbol(const void *, const void *, size_t, size_t, int),
    hipGetSymbolAddress(void *, const void *);
int hipStreamCreate(hipStream_t *), hipStreamCreateWithFlags(hipStream_t *, unsigned);
int hipStreamSynchronize(hipStream_t), hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned);
int hipMemsetD16(void *, unsigned short, size_t);
int hipLaunchHostFunc(hipStream_t, void (*)(void *), void *);
int hipEventCreate(hipEvent_t *), hipEventRecord(hipEvent_t, hipStream_t), hipEventSynchronize(hipEvent_t);
int hipEventElapsedTime(float *, hipEvent_t, hipEvent_t);
int hipStreamBeginCapture(hipStream_t, int), hipStreamEndCapture(hipStream_t, hipGraph_t *);
int hipGraphInstantiateWithFlags(hipGraphExec_t *, hipGraph_t, uint64_t),
    hipGraphLaunch(hipGraphExec_t, hipStream_t);
int hipGraphCreate(hipGraph_t *, unsigned), hipGraphClone(hipGraph_t *, hipGraph_t);
int hipGraphAddKernelNode(void **, hipGraph_t, void **, size_t, const void *),
    hipGraphKernelNodeSetParams(void *, const void *),
    hipGraphExecKernelNodeSetParams(hipGraphExec_t, void *, const void *);
int hipDeviceGetDefaultMemPool(void **, int), hipMallocFromPoolAsync(void *, size_t, void *, hipStream_t);
int hipMemPoolSetAttribute(void *, int, void *), hipMemPoolGetAttribute(void *, int, void *);
int hipCtxCreate(void **, unsigned, int), hipCtxDestroy(void *), hipHostFree(void *);
int hipLaunchKernelExC(const void *, const void *, void **);
int hipModuleLoad(hipModule_t *, const char *),
    hipModuleGetFunction(hipFunction_t *, hipModule_t, const char *);
int hipModuleLaunchKernel(hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                          hipStream_t, void **, void **);
}

#define EXPECT(claim) ((claim) ? (void)0 : (printf("line %d: not %s\n", __LINE__, #claim), exit(9)))

static inline __device__ unsigned thread_number()
{
    return __builtin_amdgcn_workitem_id_x();
}

static inline __device__ unsigned global_number()
{
    return __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + thread_number();
}

static inline __device__ void __syncthreads()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

static inline __device__ void __threadfence()
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}

static inline __device__ int atomicExch(int *word, int value)
{
    return __scoped_atomic_exchange_n(word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

/* What a runtime passes after the kernel's own arguments, by its offset. */
enum { HIDDEN_MAILBOX = 80, HIDDEN_GRID_BARRIER = 88 };

template <class T> static inline __device__ T *hidden_argument(int offset)
{
    return *(T *const *)((const char *)__builtin_amdgcn_implicitarg_ptr() + offset);
}

/* For one work-item at a time, which may therefore always use the first packet. */
static inline __device__ uint64_t call_host(uint32_t service, const uint64_t (&words)[8])
{
    struct packet {
        uint64_t next, lanes;
        uint32_t service, control;
    };
    struct mailbox {
        packet *packets;
        uint64_t *payloads, doorbell, free_stack, ready_stack;
    } *box = hidden_argument<mailbox>(HIDDEN_MAILBOX);
    *box->packets = {0, 1, service, 1};
    for (int i = 0; i < 8; i++)
        box->payloads[i] = words[i];
    __atomic_exchange_n(&box->ready_stack, box->free_stack, __ATOMIC_RELEASE);
    while (__atomic_load_n(&box->packets->control, __ATOMIC_ACQUIRE))
        continue;
    return box->payloads[0];
}
