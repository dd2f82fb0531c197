/* The memory that the device can reach. It is the process's own, at the same addresses. */
#pragma once

#include "api/hip/runtime.h"
#include "base/bytes.h"

/* What hipMemGetInfo and the properties say. */
#define DEVICE_MEMORY_BYTES (UINT64_C(16) << 30)

enum allocation_kind {
    ALLOCATION_DEVICE,
    ALLOCATION_MODULE, /* A part of a module's data. */
    ALLOCATION_MANAGED,
    ALLOCATION_PINNED,
    ALLOCATION_REGISTERED, /* The program's own. */
};

struct allocation {
    enum allocation_kind kind;
    uint8_t *start;
    size_t size;
    unsigned flags;
    bool is_variable; /* Declared __managed__, and so never freed. */
    bool is_of_graph; /* Made in a capture. Each launch of the graph uses it, so a captured free leaves it. */
    uint8_t *written; /* For device memory, a bit for each byte that something has written. */
    const struct call_site *made_at, *freed_at;
};

/* Zeroed memory that costs nothing until it is touched, with a gap on either side. NULL if there is none. */
void *reserve_memory(size_t size);

/* Makes memory at `start`, or if that is NULL new memory, known to the device. NULL if there is no room. */
struct allocation *allocation_new(enum allocation_kind kind, void *start, size_t size, const char *name);
void allocation_free(struct allocation *allocation);
/* All but modules' data. */
void allocations_free_all(void);
size_t allocated_device_bytes(void);

/* The allocation that holds the address, even if it was freed lately; or NULL. */
struct allocation *allocation_holding(const void *address);
/* The same, or else the one in whose gap the address lies. */
struct allocation *allocation_near(const void *address);

bool process_has_memory(const void *start, size_t size);
bool allocations_overlap(const void *start, size_t size);

static inline bool allocation_is_on_device(const struct allocation *allocation)
{
    return allocation && allocation->kind <= ALLOCATION_MODULE;
}

/* As opposed to memory that the program has registered, whose pages it may use for other things. */
static inline bool allocation_is_shared_with_host(const struct allocation *allocation)
{
    return allocation && (allocation->kind == ALLOCATION_MANAGED || allocation->kind == ALLOCATION_PINNED);
}

static inline bool allocation_has_room(const struct allocation *allocation, const void *from, size_t size)
{
    return range_fits((uintptr_t)from - (uintptr_t)allocation->start, size, allocation->size);
}

/* Either allocation may be NULL, for memory that the device does not know. */
void allocation_copy_written(struct allocation *to, const void *to_address, const struct allocation *from,
                             const void *from_address, size_t size);
bool allocation_is_unwritten(const struct allocation *allocation, const void *address, size_t size);
