#include "sim/run/observers/faults.h"

#include "sim/run/launch/work_item_names.h"
#include "traces/lds_names.h"

#define NULL_REACH (UINT64_C(1) << 30)

struct fault_observer {
    struct observer observer;
    struct run_log *log;
    const struct prepared_launch *launch;
    GHashTable *overrun; /* The memories that have been. */
    GHashTable *refused; /* The instructions that have made a bad access. */
};

/* In LDS and scratch memory, the null pointer is -1. An index may lead some way from it. */
static bool is_null(enum space space, uint64_t address)
{
    return space == SPACE_GLOBAL ? address + NULL_REACH < 2 * NULL_REACH : address == UINT32_MAX;
}

static char *describe_null(enum space space, uint64_t address, const void **overrun)
{
    *overrun = GUINT_TO_POINTER(SPACE_COUNT + space);
    if (space != SPACE_GLOBAL || address == 0)
        return g_strdup("a null pointer");
    return g_strdup_printf("offset %" G_GINT64_FORMAT " from a null pointer", (int64_t)address);
}

/* The caller frees it. Sets `overrun` to something that stands for the memory concerned. */
static char *describe_overrun(const struct gpu *gpu, enum space space, uint64_t address, const void **overrun)
{
    g_autofree char *place = space_describe(gpu->hierarchy.memory, space, address);
    *overrun = GUINT_TO_POINTER(space);
    if (is_null(space, address))
        return describe_null(space, address, overrun);
    if (space == SPACE_LDS)
        return g_strdup_printf("%s, but the workgroup has %u bytes of LDS", place, gpu->lds_limit);
    if (space == SPACE_SCRATCH)
        return g_strdup_printf("%s, but a lane has %u bytes of scratch", place, gpu->scratch_limit);
    const struct region *region = memory_nearest(gpu->hierarchy.memory, address);
    if (!region_is_near(region, address))
        return g_strdup_printf("%s, which is in no buffer", place);
    *overrun = GSIZE_TO_POINTER(region->address);
    if (region->is_freed)
        return g_strdup_printf("%s, after it was freed", place);
    return g_strdup_printf("%s, which has %" G_GUINT64_FORMAT " bytes", place, region->size);
}

/* A buffer that is too small is one cause, however many instructions overrun it. */
static void report_overrun(struct fault_observer *self, const struct gpu_wave *wave,
                           const struct wave_fault *fault)
{
    const void *overrun;
    g_autofree char *where = describe_overrun(self->observer.gpu, fault->space, fault->address, &overrun);
    if (!g_hash_table_add(self->overrun, (void *)overrun))
        return;
    const struct program *program = self->log->program;
    const struct timed_instruction *decoded = code_at(wave->code, wave->statement);
    g_autofree char *name = fault->space == SPACE_LDS ? lds_variable_at(program, wave->statement) : NULL,
                    *of_name = name ? g_strdup_printf(" of `%s`", name) : g_strdup("");
    struct finding *finding =
        finding_new(&rule_out_of_bounds, program, wave->statement, NULL, "%s accesses %u byte%s%s at %s",
                    decoded_opcode(decoded)->name, fault->size, plural(fault->size), of_name, where);
    g_autofree char *first =
        launch_first_met(self->launch, wave->group->number, wave_index(wave),
                         decoded->operation->access.scalar ? 0 : UINT64_C(1) << fault->lane);
    finding_add_note(finding, program, wave->statement, "%s", first);
    run_log_add(self->log, wave, finding);
}

static void report_bad_access(struct fault_observer *self, const struct gpu_wave *wave,
                              const struct access *access)
{
    static const char *const reasons[] = {
        [ACCESS_MISALIGNED_ATOMIC] = "is not aligned to its size, which is a memory violation on a GPU",
        [ACCESS_UNBOUND_BUFFER] =
            "reaches no memory: its buffer descriptor is unbound, with 0 in its last word's bits 12 to 17",
        [ACCESS_OTHER_RESOURCE] =
            "reaches no memory: the top two bits of its descriptor are not 0, so it is no buffer",
        [ACCESS_NEGATIVE_OFFSET] = "has a negative offset, which is a memory violation on a GPU",
    };
    const struct program *program = self->log->program;
    if (!g_hash_table_add(self->refused, GUINT_TO_POINTER(wave->statement)))
        return;
    struct finding *finding = finding_new(&rule_bad_access, program, wave->statement, NULL, "%s %s",
                                          program_mnemonic(program, wave->statement), reasons[access->fault]);
    if (access->fault == ACCESS_MISALIGNED_ATOMIC) {
        unsigned lane = __builtin_ctzll(access_misaligned_lanes(access));
        enum space space = access->parts[0].lanes[SPACE_LDS] >> lane & 1 ? SPACE_LDS : SPACE_GLOBAL;
        g_autofree char *place =
            space_describe(self->observer.gpu->hierarchy.memory, space, access->parts[0].address[lane]);
        g_autofree char *item = launch_work_item(self->launch, wave_index(wave), lane);
        finding_add_note(finding, program, wave->statement,
                         "work-item %s of workgroup %u accesses %u bytes at %s", item, wave->group->number,
                         access->size, place);
    }
    run_log_add(self->log, wave, finding);
}

static void report_pairing(struct fault_observer *self, const struct gpu_wave *wave, enum fault_kind kind)
{
    for (unsigned i = 0; i < self->log->findings->len; i++) {
        const struct finding *earlier = self->log->findings->pdata[i];
        if (earlier->rule == &rule_barrier_pairing && earlier->place.statement == wave->statement)
            return;
    }
    run_log_add(
        self->log, wave,
        finding_new(
            &rule_barrier_pairing, self->log->program, wave->statement, NULL, "wave %u of workgroup %u %s",
            wave_index(wave), wave->group->number,
            kind == FAULT_SIGNALS_TWICE
                ? "signals this barrier again too soon, so it can open before another wave has arrived"
                : "has missed a phase: its barrier has opened twice since it last waited"));
}

static void faulted(struct observer *observer, struct gpu_wave *wave, const struct wave_fault *fault)
{
    struct fault_observer *self = (struct fault_observer *)observer;
    struct run_log *log = self->log;
    struct gpu *gpu = observer->gpu;
    const struct instruction *instruction = log->program->statements[wave->statement].instruction;
    switch (fault->kind) {
    case FAULT_OUT_OF_BOUNDS:
        report_overrun(self, wave, fault);
        break;
    case FAULT_BAD_ACCESS:
        report_bad_access(self, wave, fault->access);
        break;
    case FAULT_UNKNOWN_VALUE:
        finding_add_note(run_log_stop(log, gpu, wave, "%s depends on a value that is not known", fault->what),
                         log->program, fault->origin,
                         "it comes from %s, whose result wavesim does not compute",
                         program_mnemonic(log->program, fault->origin));
        break;
    case FAULT_SIGNALS_TWICE:
    case FAULT_MISSES_PHASE:
        report_pairing(self, wave, fault->kind);
        break;
    case FAULT_TRAP:
        run_log_add(log, wave,
                    finding_new(&rule_trap, log->program, wave->statement, NULL,
                                "wave %u of workgroup %u reaches %s, which ends the launch", wave_index(wave),
                                wave->group->number, instruction->opcode->name));
        break;
    case FAULT_NO_CLUSTER:
        run_log_stop(
            log, gpu, wave,
            "this is a barrier of a cluster, whose size the kernel does not state; give it with --cluster");
        break;
    case FAULT_LOST:
        run_log_stop(log, gpu, wave, "%s goes to code that is not in this file", instruction->opcode->name);
        break;
    case FAULT_UNSUPPORTED:
        run_log_stop(log, gpu, wave, "wavesim cannot execute `%.*s`",
                     SPAN_ARGS(instruction_text(instruction)));
        break;
    case FAULT_TOO_MUCH_SCRATCH:
        run_log_stop(log, gpu, wave, "the resident waves use over %d MiB of scratch memory",
                     MAX_SCRATCH_BYTES / MIB);
        break;
    }
}

static void cleared(struct observer *observer)
{
    struct fault_observer *self = (struct fault_observer *)observer;
    g_hash_table_unref(self->overrun);
    g_hash_table_unref(self->refused);
}

void observe_faults(struct gpu *gpu, struct run_log *log, const struct prepared_launch *launch)
{
    struct fault_observer *self =
        gpu_add_observer(gpu, sizeof *self, &(struct observer_hooks){.faulted = faulted, .cleared = cleared});
    self->log = log;
    self->launch = launch;
    self->overrun = g_hash_table_new(NULL, NULL);
    self->refused = g_hash_table_new(NULL, NULL);
}
