#include "sim/run/services/host_calls.h"

#include "sim/run/launch/service_areas.h"
#include "sim/run/observers/log.h"
#include "sim/run/services/formatting.h"

/* A message is sent seven words at a time, after a word with these fields. */
enum {
    MESSAGE_BEGINS = 1 << 0,
    MESSAGE_ENDS = 1 << 1,
    MESSAGE_LENGTH_SHIFT = 5,
    MESSAGE_LENGTH_MASK = 7,
    MESSAGE_NUMBER_SHIFT = 8,
};

enum { PRINTS_TO_ERROR = 1 };

struct host_server {
    struct observer observer;
    struct run_log *log;
    const struct device_output *output;
    GHashTable *messages; /* Those not yet whole: from a number to a GArray of words. */
    size_t messages_begun;
};

/* Returns what printf does. */
static size_t print(const struct device_output *output, const GArray *message)
{
    const uint64_t *words = (const uint64_t *)message->data;
    if (message->len == 0)
        return 0;
    GString *out = words[0] & PRINTS_TO_ERROR ? output->error : output->standard;
    size_t before = out->len;
    printf_append(out, NULL,
                  (struct printf_arguments){{(const char *)(words + 1), (message->len - 1) * sizeof *words}});
    return out->len - before;
}

static bool take_message_part(struct host_server *self, uint64_t *payload)
{
    if (payload[0] & MESSAGE_BEGINS) {
        payload[0] = (uint8_t)(payload[0] & ~MESSAGE_BEGINS) | self->messages_begun << MESSAGE_NUMBER_SHIFT;
        g_hash_table_insert(self->messages, GSIZE_TO_POINTER(self->messages_begun++),
                            g_array_new(FALSE, FALSE, sizeof(uint64_t)));
    }
    void *number = GSIZE_TO_POINTER(payload[0] >> MESSAGE_NUMBER_SHIFT);
    GArray *message = g_hash_table_lookup(self->messages, number);
    if (!message)
        return false;
    g_array_append_vals(message, payload + 1, payload[0] >> MESSAGE_LENGTH_SHIFT & MESSAGE_LENGTH_MASK);
    if (payload[0] & MESSAGE_ENDS) {
        payload[0] = print(self->output, message);
        g_hash_table_remove(self->messages, number);
    }
    return true;
}

/* The answer replaces the payload. */
static bool serve_lane(struct host_server *self, uint32_t service, uint64_t *payload)
{
    struct memory *memory = self->observer.gpu->hierarchy.memory;
    if (service == SERVICE_PRINTF)
        return take_message_part(self, payload);
    if (service != SERVICE_MEMORY)
        return false;
    if (payload[0])
        service_free(memory, payload[0]);
    else
        payload[0] = service_allocate(memory, payload[1]);
    return true;
}

static bool serve_ready_packet(struct host_server *self, struct memory *memory)
{
    struct call_mailbox mailbox;
    struct call_packet packet;
    memory_read(memory, MAILBOX_ADDRESS, &mailbox, sizeof mailbox);
    uint64_t index = mailbox.ready_stack & mailbox.index_mask;
    uint64_t place = mailbox.packets + index * sizeof packet,
             payloads = mailbox.payloads + index * CALL_PAYLOAD_BYTES;
    const struct region *area = memory_holding(memory, MAILBOX_ADDRESS);
    if (!region_holds(area, place, sizeof packet) || !region_holds(area, payloads, CALL_PAYLOAD_BYTES))
        return false;
    memory_read(memory, place, &packet, sizeof packet);
    FOR_EACH_LANE(lane, packet.lanes) {
        uint64_t payload[CALL_PAYLOAD_WORDS];
        memory_read(memory, payloads + lane * sizeof payload, payload, sizeof payload);
        if (!serve_lane(self, packet.service, payload))
            return false;
        memory_write(memory, payloads + lane * sizeof payload, payload, sizeof payload);
    }
    packet.control &= ~CONTROL_AWAITS_HOST;
    memory_write(memory, place, &packet, sizeof packet);
    memory_write(memory, READY_STACK, &(uint64_t){0}, sizeof mailbox.ready_stack);
    return true;
}

/* The host answers the moment that a packet is pushed, so the stack never holds two. */
static void access_performed(struct observer *observer, const struct access_event *event)
{
    struct host_server *self = (struct host_server *)observer;
    if (event->space == SPACE_GLOBAL && event->changed && event->footprint->extents[0].start == READY_STACK &&
        !serve_ready_packet(self, observer->gpu->hierarchy.memory))
        run_log_stop(self->log, observer->gpu, event->wave,
                     "the kernel calls the host for something other than printf or malloc");
}

static void cleared(struct observer *observer)
{
    g_hash_table_unref(((struct host_server *)observer)->messages);
}

void serve_host_calls(struct gpu *gpu, struct run_log *log, const struct device_output *output)
{
    if (!memory_holding(gpu->hierarchy.memory, MAILBOX_ADDRESS))
        return;
    struct host_server *self =
        gpu_add_observer(gpu, sizeof *self,
                         &(struct observer_hooks){.access_performed = access_performed, .cleared = cleared});
    self->log = log;
    self->output = output;
    self->messages = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}
