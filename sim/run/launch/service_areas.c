#include "sim/run/launch/service_areas.h"

enum {
    PACKET_COUNT = 4096, /* One for each wave that can be resident. */
    DOORBELL_BYTES = 64, /* A signal of zeros interrupts nobody. */
    HEAP_BYTES = 128 << 10,
    BLOCK_ALIGNMENT = 2 << 20, /* The allocator finds a slab's header by rounding a pointer down. */
};

struct grid_barrier {
    uint64_t other_devices;
    uint32_t grid_number, grid_count;
    uint64_t earlier_work_items, all_work_items;
    uint32_t arrivals[2], workgroups;
};

static uint64_t map(struct memory *memory, uint64_t address, uint64_t size, GBytes *initial, const char *name)
{
    memory_map(memory, (struct region){address, size, initial, g_strdup(name), NO_ARGUMENT});
    return address;
}

uint64_t service_map_mailbox(struct memory *memory)
{
    if (memory_holding(memory, MAILBOX_ADDRESS))
        return MAILBOX_ADDRESS;
    struct mailbox_head {
        struct call_mailbox mailbox;
        uint8_t doorbell[DOORBELL_BYTES];
        struct call_packet packets[PACKET_COUNT];
    } *head = g_malloc0(sizeof *head);
    head->mailbox = (struct call_mailbox){
        .packets = MAILBOX_ADDRESS + offsetof(struct mailbox_head, packets),
        .payloads = MAILBOX_ADDRESS + sizeof *head,
        .doorbell = MAILBOX_ADDRESS + offsetof(struct mailbox_head, doorbell),
        .free_stack = PACKET_COUNT,
        .index_mask = PACKET_COUNT - 1,
    };
    for (unsigned i = 0; i + 1 < PACKET_COUNT; i++)
        head->packets[i].next = i + 1;
    return map(memory, MAILBOX_ADDRESS, sizeof *head + PACKET_COUNT * CALL_PAYLOAD_BYTES,
               g_bytes_new_take(head, sizeof *head), "the buffer for calls to the host");
}

uint64_t service_map_printf_buffer(struct memory *memory)
{
    const struct printf_buffer_head head = {0, PRINTF_BUFFER_BYTES};
    return memory_holding(memory, PRINTF_ADDRESS)
               ? PRINTF_ADDRESS
               : map(memory, PRINTF_ADDRESS, head.size, g_bytes_new(&head, sizeof head), "printf's buffer");
}

/* A heap of zeros has no slabs yet, and asks the host for each. */
uint64_t service_map_heap(struct memory *memory)
{
    return memory_holding(memory, HEAP_ADDRESS)
               ? HEAP_ADDRESS
               : map(memory, HEAP_ADDRESS, HEAP_BYTES, NULL, "the records of the device's heap");
}

uint64_t service_map_grid_barrier(struct memory *memory, uint32_t workgroups)
{
    struct grid_barrier barrier;
    memset(&barrier, 0, sizeof barrier);
    barrier.grid_count = 1;
    barrier.workgroups = workgroups;
    return map(memory, GRID_BARRIER_ADDRESS, sizeof barrier, g_bytes_new(&barrier, sizeof barrier),
               "the grid's barrier");
}

bool service_keeps_records_at(uint64_t address)
{
    return address - MAILBOX_ADDRESS < REGION_REACH || address - HEAP_ADDRESS < HEAP_BYTES;
}

uint64_t service_allocate(struct memory *memory, uint64_t size)
{
    /* Addresses are never used twice, and a gap shows an overrun. */
    uint64_t start = memory->heap_used + BLOCK_ALIGNMENT;
    if (size > REGION_REACH / 2 - MIN(start, REGION_REACH / 2))
        return 0;
    memory->heap_used = start + (size / BLOCK_ALIGNMENT + 1) * BLOCK_ALIGNMENT;
    return map(memory, HEAP_ADDRESS + start, size, NULL, "a block of the device's heap");
}

void service_free(struct memory *memory, uint64_t address)
{
    const struct region *region = memory_holding(memory, address);
    if (region && region->address == address && address - HEAP_ADDRESS - 1 < memory->heap_used)
        memory_map(memory,
                   (struct region){address, .name = g_strdup(region->name), NO_ARGUMENT, .is_freed = true});
}
