#include "sim/check/order/report.h"

#include "sim/check/order/barrier_operations.h"
#include "sim/check/order/faults.h"
#include "sim/check/order/unused_reads.h"
#include "sim/check/paths/in_flight.h"

static const struct {
    const struct rule *rule;
    const char *complaint; /* Follows the mnemonic. */
    const char *sequel;    /* What another wave may do past the barrier. */
} wordings[] = {
    [FAULT_LDS_WRITE] = {&rule_barrier_lds_store, "is reached while a write to LDS may still be in flight",
                         "may use that LDS here, before the write has landed"},
    [FAULT_LDS_READ] = {&rule_barrier_lds_read, "is reached while a read of LDS may still be in flight",
                        "may overwrite that LDS here, before it has been read"},
    [FAULT_GLOBAL_WRITE] = {&rule_barrier_global_store,
                            "is reached while a global store may still be in flight",
                            "may use that memory here, before the store has landed"},
    [FAULT_INVALIDATE] = {&rule_barrier_invalidate, "is reached while an invalidate may still be in flight",
                          "may hit a stale line here, before the invalidate has dropped it"},
    [FAULT_COPY] = {&rule_lds_copy},
    [FAULT_WRITE_BACK] = {&rule_release_write_back,
                          "writes a flag before the write-back of the data has been waited for"},
    [FAULT_FLAG_READ] = {&rule_acquire_early,
                         "invalidates before the flag's load has returned, so stale data can "
                         "come back into the cache"},
    [FAULT_SCRATCH_STORE] =
        {&rule_dealloc_scratch,
         "gives up the wave's registers and scratch while a scratch store may be in flight"},
    [FAULT_NO_BARRIER] = {&rule_missing_barrier},
    [FAULT_SECOND_SIGNAL] = {&rule_barrier_pairing,
                             "signals a barrier a second time, with no wait for it between"},
    [FAULT_NO_OWN_SIGNAL] = {&rule_barrier_pairing,
                             "waits for a barrier that this wave has not signalled, so it never completes"},
    [FAULT_NO_SIGNAL] =
        {&rule_barrier_pairing,
         "waits for a barrier that no wave of the workgroup has signalled, so it never completes"},
    [FAULT_NOT_JOINED] = {&rule_barrier_pairing,
                          "waits for a named barrier, but the wave has joined none, so it does not wait"},
};

struct fault_reporter {
    struct inspection *inspection;
    GHashTable *blamed; /* Causes that a suggested wait retires, by statement. One cause gives one finding. */
};

/* Wording. */

static enum operation_kind operation_at(struct inspection *inspection, uint32_t statement)
{
    return tag_operation(effects_for(inspection, instruction_at(inspection, statement))->tag);
}

static const char *verb_for(enum operation_kind operation)
{
    return WRITING_OPERATIONS >> operation & 1 ? "overwrites" : "reads";
}

static const char *noun_for(enum operation_kind operation)
{
    if (COPY_OPERATIONS >> operation & 1)
        return operation == OPERATION_COPY_TO_LDS ? "a copy to" : "a copy from";
    return WRITING_OPERATIONS >> operation & 1 ? "a store to" : "a read of";
}

static char *complaint_of(struct inspection *inspection, const struct order_fault *fault)
{
    if (wordings[fault->kind].complaint)
        return g_strdup(wordings[fault->kind].complaint);
    const char *verb = verb_for(operation_at(inspection, fault->statement)),
               *noun = noun_for(operation_at(inspection, fault->cause));
    if (fault->kind == FAULT_NO_BARRIER)
        return g_strdup_printf("%s LDS with no barrier between it and %s the same address in another wave",
                               verb, noun);
    return g_strdup_printf(
        fault->meeting.overlap == OVERLAP_SURELY
            ? "%s LDS while %s the same address may still be in flight"
            : "%s LDS while %s LDS may still be in flight, and the addresses are not provably apart",
        verb, noun);
}

static char *meeting_of(const struct order_fault *fault)
{
    const struct overlap_answer *meeting = &fault->meeting;
    if (meeting->overlap != OVERLAP_SURELY)
        return g_strdup(meeting->overlap == OVERLAP_MAYBE ? "; the addresses are not provably apart" : "");
    g_autofree char *place = meeting->has_address ? g_strdup_printf("byte %#x", meeting->address) : NULL;
    if (fault->kind == FAULT_COPY)
        return place ? g_strdup_printf("; in wave %u, both reach %s", meeting->waves[0], place)
                     : g_strdup("");
    return g_strdup_printf("; wave %u reaches %s of wave %u's access", meeting->waves[1],
                           place ? place : "part", meeting->waves[0]);
}

static void note_operation(struct inspection *inspection, struct finding *finding,
                           const struct order_fault *fault)
{
    const struct program *program = inspection->program;
    const struct opcode *opcode = instruction_at(inspection, fault->cause)->opcode;
    g_autofree char *meeting = meeting_of(fault);
    if (fault->kind == FAULT_NO_BARRIER) {
        finding_add_note(finding, program, fault->cause, "the other wave's %s is here%s", opcode->name,
                         meeting);
        return;
    }
    finding_add_note(finding, program, fault->cause, "%s%s may still be on %s%s",
                     action_transfers_control(opcode->action) ? "a store made in this " : "this ",
                     opcode->name,
                     counter_name(program->target, inspection->rules.streams[fault->stream].counter),
                     fault->kind == FAULT_COPY && fault->meeting.overlap == OVERLAP_SURELY ? meeting : "");
}

static void note_other_wave(struct inspection *inspection, struct finding *finding,
                            const struct order_fault *fault)
{
    g_autofree char *meeting = meeting_of(fault);
    bool is_flag = fault->kind == FAULT_GLOBAL_WRITE && fault->meeting.overlap == OVERLAP_NEVER;
    finding_add_note(
        finding, inspection->program, fault->access, "past the barrier, another wave %s%s",
        is_flag ? "may write this flag before the store has landed" : wordings[fault->kind].sequel, meeting);
}

static void add_subject(GString *subjects, const struct instruction *cause)
{
    g_autofree char *word = g_strdelimit(g_strndup(cause->text, cause->text_length), " \t", '_');
    g_string_append_printf(subjects, "%s%s", subjects->len ? " " : "", word);
}

/* Paths. */

struct pairing_search {
    struct inspection *inspection;
    const struct instruction *later;
    bool looks_for_signal;
};

static uint32_t step_back_to_barrier(void *context, uint32_t state, uint32_t statement)
{
    const struct pairing_search *search = context;
    const struct instruction *instruction = instruction_at(search->inspection, statement);
    enum barrier_operation operation = barrier_operation_of(instruction);
    if ((operation != BARRIER_SIGNAL && operation != BARRIER_WAIT) ||
        barrier_id(instruction) != barrier_id(search->later))
        return state;
    return (operation == BARRIER_SIGNAL) == search->looks_for_signal ? PATH_AT_CAUSE : PATH_HARMLESS;
}

static enum path_answer find_path(struct inspection *inspection, const struct order_fault *fault,
                                  struct path *path)
{
    if (fault->kind < FAULT_NONE && operation_at(inspection, fault->cause) == OPERATION_LDS_READ &&
        is_unused_read_ahead(inspection, fault->cause, fault->statement))
        return PATH_IMPOSSIBLE;
    if (fault->kind < FAULT_NONE)
        return operation_in_flight(inspection, fault->cause, fault->stream, fault->milestones,
                                   fault->statement, path);
    const struct instruction *instruction = instruction_at(inspection, fault->statement);
    struct pairing_search search = {inspection, instruction, fault->kind == FAULT_SECOND_SIGNAL};
    /* Which named barrier is meant takes values to tell, and what other waves do is not on this path. */
    bool is_own = (fault->kind == FAULT_SECOND_SIGNAL || fault->kind == FAULT_NO_OWN_SIGNAL) &&
                  barrier_id(instruction) < 0;
    enum path_answer answer =
        path_find(inspection,
                  &(struct path_query){fault->statement, is_own ? 0 : PATH_AT_CAUSE, step_back_to_barrier,
                                       .context = &search, .starts_at_cause = !search.looks_for_signal},
                  path);
    return answer == PATH_FOUND && !is_own ? PATH_UNKNOWN : answer;
}

/* Grouping. */

/* The faults of one statement and kind. */
struct fault_group {
    const struct order_fault *worst;
    struct path path;
    bool has_path;
    struct wait mend;
    GString *subjects;
};

static void gather(const struct fault_reporter *reporter, const struct order_fault *fault,
                   struct fault_group *group)
{
    struct inspection *inspection = reporter->inspection;
    bool is_worse = !group->worst || fault->severity > group->worst->severity;
    enum counter counter = inspection->rules.streams[fault->stream].counter;
    if (fault->kind <= FAULT_NO_BARRIER &&
        g_hash_table_contains(reporter->blamed, GUINT_TO_POINTER(fault->cause)))
        return;
    if (is_worse || (fault->kind < FAULT_NONE && fault->age < group->mend.count[counter])) {
        struct path path;
        enum path_answer answer = find_path(inspection, fault, &path);
        if (answer == PATH_IMPOSSIBLE)
            return;
        if (is_worse) {
            group->worst = fault;
            group->has_path = answer == PATH_FOUND;
        }
        if (is_worse && group->has_path)
            group->path = path;
    }
    if (fault->kind < FAULT_NONE)
        wait_tighten(&group->mend, counter, fault->age);
    if (fault->cause != NO_STATEMENT)
        add_subject(group->subjects, instruction_at(inspection, fault->cause));
}

static void report_group(struct inspection *inspection, const struct fault_group *group)
{
    const struct order_fault *fault = group->worst;
    g_autofree char *complaint = complaint_of(inspection, fault);
    struct finding *finding =
        inspection_report(inspection, wordings[fault->kind].rule, fault->statement, NULL, "%s %s",
                          instruction_at(inspection, fault->statement)->opcode->name, complaint);
    if (!finding)
        return;
    finding->severity = fault->severity;
    finding->subjects = group->subjects->len ? g_strdup(group->subjects->str) : NULL;
    if (fault->kind <= FAULT_NO_BARRIER)
        note_operation(inspection, finding, fault);
    else if (fault->cause != NO_STATEMENT)
        finding_add_note(finding, inspection->program, fault->cause, "it is first signalled here");
    path_describe(inspection, group->has_path ? &group->path : NULL, finding);
    if (wordings[fault->kind].sequel)
        note_other_wave(inspection, finding, fault);
    if (fault->kind < FAULT_NONE)
        inspection_mend(inspection, finding, &group->mend);
}

/* As if the finding were mended; but nobody mends one that is allowed. */
static void blame(const struct fault_reporter *reporter, const struct fault_group *group, void **faults,
                  unsigned count)
{
    const struct inspection *inspection = reporter->inspection;
    if (program_allows(inspection->program, group->worst->statement, wordings[group->worst->kind].rule->name))
        return;
    for (unsigned i = 0; i < count; i++) {
        const struct order_fault *fault = faults[i];
        if (fault->kind <= FAULT_NONE
                ? fault->age >= group->mend.count[inspection->rules.streams[fault->stream].counter]
                : fault->kind == FAULT_NO_BARRIER && fault->kind == group->worst->kind)
            g_hash_table_add(reporter->blamed, GUINT_TO_POINTER(fault->cause));
    }
}

static void report_statement(const struct fault_reporter *reporter, void **faults, unsigned count,
                             enum severity severity)
{
    g_autoptr(GString) subjects = g_string_new(NULL);
    for (unsigned first = 0, end; first < count; first = end) {
        const struct order_fault *fault = faults[first];
        struct fault_group group = {.mend = wait_none(), .subjects = g_string_truncate(subjects, 0)};
        bool is_wanted = false;
        for (end = first; end < count && ((const struct order_fault *)faults[end])->kind == fault->kind;
             end++)
            is_wanted |= ((const struct order_fault *)faults[end])->severity == severity;
        is_wanted &= wordings[fault->kind].rule != NULL;
        for (unsigned i = first; i < end && is_wanted; i++)
            gather(reporter, faults[i], &group);
        if (!group.worst || group.worst->severity != severity)
            continue;
        report_group(reporter->inspection, &group);
        blame(reporter, &group, faults, count);
    }
}

static int compare_faults(const void *left, const void *right)
{
    const struct order_fault *a = *(void *const *)left, *b = *(void *const *)right;
    const uint32_t keys[][2] = {
        {a->statement, b->statement}, {a->kind, b->kind}, {a->age, b->age}, {b->cause, a->cause}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* Errors come first, so that the wait for a mere warning hides none. */
void report_order_faults(struct inspection *inspection, GHashTable *faults)
{
    unsigned count;
    g_autofree void **all = g_hash_table_get_keys_as_array(faults, &count);
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    qsort((void *)all, count, sizeof *all, compare_faults);
    for (enum severity severity = SEVERITY_ERROR; severity >= SEVERITY_WARNING; severity--)
        for (unsigned first = 0, end = 0; first < count; first = end) {
            uint32_t statement = ((const struct order_fault *)all[first])->statement;
            while (end < count && ((const struct order_fault *)all[end])->statement == statement)
                end++;
            report_statement(&(struct fault_reporter){inspection, blamed}, all + first, end - first,
                             severity);
        }
}
