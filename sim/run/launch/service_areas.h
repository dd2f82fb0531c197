/* The memory that a runtime gives ROCm's device libraries, through hidden arguments: for calls to the host,
 * which printf, assert and malloc make, for printf's buffer, for the heap, and for a grid's barrier. */
#pragma once

#include "sim/run/memory/memory.h"

#define PRINTF_ADDRESS REGION_REACH
#define MAILBOX_ADDRESS (3 * REGION_REACH)
#define GRID_BARRIER_ADDRESS (5 * REGION_REACH)
#define HEAP_ADDRESS (7 * REGION_REACH)

/* A wave pops a packet off one stack, fills it in, pushes it on another, and polls its `control`. A link in
 * either stack is a packet's index, with a count above it that keeps the link from being 0. */
struct call_mailbox {
    uint64_t packets, payloads, doorbell; /* Addresses. */
    uint64_t free_stack, ready_stack, index_mask;
};

#define READY_STACK (MAILBOX_ADDRESS + offsetof(struct call_mailbox, ready_stack))

enum { SERVICE_PRINTF = 2, SERVICE_MEMORY = 3 };
enum { CONTROL_AWAITS_HOST = 1 };

struct call_packet {
    uint64_t next, lanes;
    uint32_t service, control;
};

enum { CALL_PAYLOAD_WORDS = 8, CALL_PAYLOAD_BYTES = MAX_LANES * CALL_PAYLOAD_WORDS * sizeof(uint64_t) };

/* Records follow it. */
struct printf_buffer_head {
    uint32_t used, size;
};

enum { PRINTF_BUFFER_BYTES = 4 << 20 }; /* As in ROCm. */

/* Each returns its area's address. The first three keep what an earlier launch has left there. */
uint64_t service_map_mailbox(struct memory *memory);
uint64_t service_map_printf_buffer(struct memory *memory);
uint64_t service_map_heap(struct memory *memory);
uint64_t service_map_grid_barrier(struct memory *memory, uint32_t workgroups);

/* Whether the address is in the mailbox or in the records of the heap. */
bool service_keeps_records_at(uint64_t address);

/* A block for the device's allocator to divide. 0 if there is no more. */
uint64_t service_allocate(struct memory *memory, uint64_t size);
void service_free(struct memory *memory, uint64_t address);
