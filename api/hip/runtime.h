/* The state of the HIP runtime that `wavesim exec` lends to a program, and what every call does.
 *
 * There is one device. Calls hold one lock, and do their work before they return. */
#pragma once

#include "api/hip/call_sites.h"
#include "api/hip/errors.h"
#include "sim/findings/policy.h"
#include "sim/process/settings.h"
#include "sim/process/stream_order.h"
#include "sim/run/figures.h"
#include "sim/run/memory/memory.h"

#define HIP_EXPORT __attribute__((visibility("default")))
#define HIP_API HIP_EXPORT enum hip_error

struct dim3 {
    uint32_t x, y, z;
};

struct hip_runtime {
    struct exec_settings settings;
    struct policy policy;
    int journal;
    struct memory *memory;
    struct stream_order *order;
    GPtrArray *fat_binaries; /* Their images, in order of registration. */
    enum hip_error failure;  /* Of a launch. It stays until the device is reset. */

    /* The outermost call that is under way. */
    const char *call_name;
    const void *caller;
    bool has_per_thread_default; /* In it, the null stream is the calling thread's own. */
    void (*after_call)(void);    /* Or NULL. */
};

extern struct hip_runtime runtime;
extern _Thread_local enum hip_error last_error;

/* Opens every function that touches the runtime's state, and holds the lock until that returns. */
#define HIP_CALL                                                     \
    __attribute__((cleanup(call_leave), unused)) bool is_outermost = \
        call_enter(__func__, __builtin_return_address(0))

/* Another name for a function, which may have further parameters that make no difference here. */
#define HIP_ALIAS(name, function) HIP_EXPORT __typeof__(function)(name) __attribute__((alias(#function)))

/* Defines the form of a function that -fgpu-default-stream=per-thread calls. Its name says that it is one. */
#define HIP_PER_THREAD_FORM(function, parameters, arguments) \
    HIP_API function##_spt parameters                        \
    {                                                        \
        HIP_CALL;                                            \
        return function arguments;                           \
    }

bool call_enter(const char *name, const void *caller);
void call_leave(const bool *is_outermost);

/* Returns the error, and keeps it for hipGetLastError unless it is HIP_SUCCESS. */
enum hip_error fail(enum hip_error error);
/* Stores a result through the caller's pointer. */
#define GIVE(pointer, value) ((pointer) ? (*(pointer) = (value), HIP_SUCCESS) : fail(HIP_INVALID_VALUE))

/* The device is chosen when it is first asked about. */
const struct target *device_target(void);
const struct machine *device_machine(void);

/* Each kind of handle that programs hold has a set of those that are valid. */
void *handle_add(GHashTable **valid, void *handle);
bool handle_is_valid(GHashTable *valid, const void *handle);
bool handle_remove(GHashTable *valid, const void *handle);

/* Ends the process unless the journal was written, since a finding would be lost. */
void require_journal(bool is_written);
/* Hands them to `wavesim exec`, and empties the list. */
void tell_problems(struct problems *problems);
