#include "sim/run/races/lanes.h"

#include "isa/register_uses.h"
#include "sim/run/launch/work_item_names.h"
#include "sim/run/observers/locations.h"
#include "sim/run/races/intent/spelling.h"
#include "sim/run/races/intent/updates.h"

struct lane_observer {
    struct observer observer;
    const struct prepared_launch *launch;
    struct run_log *log;
    GHashTable *reported; /* Statements. */
    /* By a load's statement and a store's: whether the second updates what the first read. */
    GHashTable *updates;
};

struct lane_at_part {
    unsigned part, lane;
};

struct lane_clash {
    struct lane_at_part first, second;
    uint64_t address;
    bool differs;
};

static bool lanes_overlap(const struct access_event *event)
{
    const struct access_footprint *footprint = event->footprint;
    uint64_t bytes = 0, highest = 0;
    for (unsigned part = 0; part < event->access->part_count; part++)
        bytes += (uint64_t)__builtin_popcountll(event->access->parts[part].lanes[event->space]) * event->size;
    FOR_EACH_EXTENT(extent, footprint) {
        for (const struct extent *before = footprint->extents; extent->start < highest && before < extent;
             before++)
            if (before->start < extent->end && extent->start < before->end)
                return true;
        bytes -= extent->end - extent->start;
        highest = MAX(highest, extent->end);
    }
    return bytes != 0;
}

static uint8_t byte_stored(const struct access *access, struct lane_at_part at, uint64_t address)
{
    uint64_t within = address - access->parts[at.part].address[at.lane];
    return access->data.word[access_first_word(access, at.part) + within / 4][at.lane] >> within % 4 * 8;
}

VECTORISED static uint64_t lanes_overlapping(const struct access_part *part, uint64_t address, uint64_t size,
                                             unsigned count)
{
    uint64_t lanes = 0;
    for (uint64_t lane = 0; lane < count; lane++)
        lanes |= (uint64_t)(part->address[lane] - address + size - 1 < 2 * size - 1) << lane;
    return lanes;
}

static bool lanes_differ(const struct access *access, struct lane_at_part one, struct lane_at_part other)
{
    uint64_t first = access->parts[one.part].address[one.lane],
             second = access->parts[other.part].address[other.lane];
    bool differs = false;
    if (first == second && access->size >= 4)
        for (unsigned word = 0; word < access->size / 4; word++)
            differs |= access->data.word[access_first_word(access, one.part) + word][one.lane] !=
                       access->data.word[access_first_word(access, other.part) + word][other.lane];
    else
        for (uint64_t byte = MAX(first, second); byte < MIN(first, second) + access->size; byte++)
            differs |= byte_stored(access, one, byte) != byte_stored(access, other, byte);
    return differs;
}

/* Compares the lane with the nearest before it that it overlaps. */
static void compare_lane(const struct access_event *event, struct lane_at_part at, struct lane_clash *clash)
{
    const struct access *access = event->access;
    uint64_t address = access->parts[at.part].address[at.lane];
    for (unsigned part = at.part + 1; part-- > 0;) {
        const struct access_part *others = &access->parts[part];
        unsigned count = part == at.part ? at.lane : event->wave->registers.lanes;
        uint64_t near = lanes_overlapping(others, address, access->size, count) &
                        others->lanes[event->space] & ~(UINT64_C(1) << at.lane);
        if (!near)
            continue;
        struct lane_at_part other = {part, 63 - __builtin_clzll(near)};
        bool differs = lanes_differ(access, other, at);
        if (differs || clash->first.lane == clash->second.lane)
            *clash = (struct lane_clash){other, at, MAX(address, others->address[other.lane]), differs};
        return;
    }
}

/* The load whose value the store updates in place, or NO_STATEMENT. */
static uint32_t updated_load(struct lane_observer *self, const struct access_event *store)
{
    const struct recent_load *load;
    for (unsigned age = 0; (load = wave_recent_load(store->wave, age)); age++) {
        if (load->space != store->space || load->address != store->footprint->extents[0].start ||
            code_at(store->wave->code, load->statement)->operation->access.kind != ACCESS_LOAD)
            continue;
        void *pair = GSIZE_TO_POINTER((uint64_t)load->statement << 32 | store->statement), *updates;
        if (!g_hash_table_lookup_extended(self->updates, pair, NULL, &updates)) {
            updates =
                GUINT_TO_POINTER(stores_update_of(store->wave->code, load->statement, store->statement));
            g_hash_table_insert(self->updates, pair, updates);
        }
        if (updates)
            return load->statement;
    }
    return NO_STATEMENT;
}

static void report(struct lane_observer *self, const struct access_event *event,
                   const struct lane_clash *clash, uint32_t load)
{
    const struct program *program = self->log->program;
    const struct gpu_wave *wave = event->wave;
    g_autofree char *location = location_describe(
        program, event->statement, self->observer.gpu->hierarchy.memory, event->space, clash->address);
    g_autofree char *first = launch_work_item(self->launch, wave_index(wave), clash->first.lane);
    g_autofree char *second = launch_work_item(self->launch, wave_index(wave), clash->second.lane);
    struct finding *finding =
        finding_new(&rule_lane_race, program, event->statement, NULL,
                    "%s in work-items %s and %s (wave %u of workgroup %u) %s %s at once, so %s",
                    event->operation->instruction->opcode->name, first, second, wave_index(wave),
                    wave->group->number, load == NO_STATEMENT ? "writes different values to" : "updates",
                    location, load == NO_STATEMENT ? "only one is kept" : "one update is lost");
    if (load != NO_STATEMENT)
        finding_add_note(finding, program, load,
                         "both read the old value here; use an atomic, or let one work-item do it");
    if (self->launch->layout.values_assumed)
        finding_add_note(finding, program, event->statement,
                         "this may come from arguments that were taken to be zero; give them with --arg");
    run_log_add(self->log, wave, finding);
}

static void write_issued(struct observer *observer, const struct access_event *event)
{
    struct lane_observer *self = (struct lane_observer *)observer;
    const struct access_form *form = &event->operation->access;
    bool is_atomic = form->kind == ACCESS_ATOMIC ||
                     (form->scope > SCOPE_CU && !code_is_like_volatile(event->wave->code, event->statement));
    if (event->space == SPACE_SCRATCH || event->is_copy || is_atomic || !lanes_overlap(event) ||
        g_hash_table_contains(self->reported, GUINT_TO_POINTER(event->statement)))
        return;
    struct lane_clash clash = {0};
    for (unsigned part = 0; part < event->access->part_count; part++)
        FOR_EACH_LANE(lane, event->access->parts[part].lanes[event->space])
            if (!clash.differs)
                compare_lane(event, (struct lane_at_part){part, lane}, &clash);
    uint32_t load = clash.first.lane != clash.second.lane ? updated_load(self, event) : NO_STATEMENT;
    if (!clash.differs && load == NO_STATEMENT)
        return;
    g_hash_table_add(self->reported, GUINT_TO_POINTER(event->statement));
    if (spelling_of(self->log->program, event->statement) != SPELT_ATOMIC)
        report(self, event, &clash, load);
}

static void cleared(struct observer *observer)
{
    g_hash_table_unref(((struct lane_observer *)observer)->reported);
    g_hash_table_unref(((struct lane_observer *)observer)->updates);
}

void observe_lanes(struct gpu *gpu, const struct prepared_launch *launch, struct run_log *log)
{
    struct lane_observer *self = gpu_add_observer(
        gpu, sizeof *self, &(struct observer_hooks){.write_issued = write_issued, .cleared = cleared});
    self->launch = launch;
    self->log = log;
    self->reported = g_hash_table_new(NULL, NULL);
    self->updates = g_hash_table_new(hash_of_number, NULL);
}
