#include "sim/check/order/workgroup/conflicts.h"

#include "isa/allocation.h"
#include "sim/check/order/barrier_operations.h"

/* Two accesses that must not meet, and how bad it is if they may, and if they surely do. SEVERITY_NOTE is not
 * at all. The first row that fits counts. */
struct conflict_rule {
    unsigned earlier, later; /* Sets of OPERATION_BIT. */
    enum fault_kind kind;
    enum severity maybe, surely;
};

#define LDS_WRITES (LDS_OPERATIONS & WRITING_OPERATIONS)
#define BIT OPERATION_BIT

static const struct conflict_rule within_wave[] = {
    {BIT(COPY_TO_LDS), LDS_OPERATIONS, FAULT_COPY, SEVERITY_WARNING, SEVERITY_ERROR},
    {BIT(COPY_FROM_LDS), LDS_WRITES, FAULT_COPY, SEVERITY_WARNING, SEVERITY_ERROR},
    {BIT(LDS_WRITE), COPY_OPERATIONS, FAULT_COPY, SEVERITY_WARNING, SEVERITY_ERROR},
    {BIT(LDS_READ), BIT(COPY_TO_LDS), FAULT_COPY, SEVERITY_NOTE, SEVERITY_WARNING},
    {0},
};

static const struct conflict_rule across_barrier[] = {
    {BIT(LDS_WRITE), LDS_OPERATIONS, FAULT_LDS_WRITE, SEVERITY_ERROR, SEVERITY_ERROR},
    {BIT(COPY_TO_LDS), LDS_OPERATIONS, FAULT_LDS_WRITE, SEVERITY_WARNING, SEVERITY_ERROR},
    {BIT(LDS_READ), LDS_WRITES, FAULT_LDS_READ, SEVERITY_WARNING, SEVERITY_WARNING},
    {BIT(COPY_FROM_LDS), LDS_WRITES, FAULT_LDS_READ, SEVERITY_WARNING, SEVERITY_ERROR},
    {BIT(GLOBAL_WRITE), GLOBAL_OPERATIONS, FAULT_GLOBAL_WRITE, SEVERITY_NOTE, SEVERITY_WARNING},
    {BIT(INVALIDATE), BIT(GLOBAL_READ), FAULT_INVALIDATE},
    {0},
};

static const struct conflict_rule with_no_barrier[] = {
    {COPY_OPERATIONS, BIT(LDS_WRITE), FAULT_NO_BARRIER, SEVERITY_NOTE, SEVERITY_WARNING},
    {BIT(LDS_WRITE), COPY_OPERATIONS, FAULT_NO_BARRIER, SEVERITY_NOTE, SEVERITY_WARNING},
    {BIT(COPY_TO_LDS), LDS_OPERATIONS & ~LDS_WRITES, FAULT_NO_BARRIER, SEVERITY_NOTE, SEVERITY_WARNING},
    {LDS_OPERATIONS & ~LDS_WRITES, BIT(COPY_TO_LDS), FAULT_NO_BARRIER, SEVERITY_NOTE, SEVERITY_WARNING},
    {LDS_WRITES, LDS_OPERATIONS, FAULT_RACE, SEVERITY_NOTE, SEVERITY_WARNING},
    {LDS_OPERATIONS, LDS_WRITES, FAULT_RACE, SEVERITY_NOTE, SEVERITY_WARNING},
    {0},
};

static const struct conflict_rule *rule_for(const struct conflict_rule *rule,
                                            const struct tracked_access *earlier,
                                            const struct tracked_access *later)
{
    while (rule->earlier && !((rule->earlier >> earlier->kind & 1) && (rule->later >> later->kind & 1)))
        rule++;
    return rule->earlier ? rule : NULL;
}

static unsigned kinds_before(const struct conflict_rule *rule, const struct tracked_access *later)
{
    unsigned kinds = 0;
    for (; rule->earlier; rule++)
        kinds |= rule->later >> later->kind & 1 ? rule->earlier : 0;
    return kinds;
}

/* A wave's tensor copies keep their order, and so do its direct loads; its async loads do not (CDNA5 ISA
 * guide, sections 10.8 and 10.11.1). Waves that are told of a copy by a barrier in LDS may have freed its
 * buffer. */
static bool are_in_order(const struct tracked_access *earlier, const struct tracked_access *later)
{
    return (earlier->stream == later->stream && earlier->stream != STREAM_ASYNC_LOAD) ||
           ((earlier->traits & ACCESS_ARRIVES) && (COPY_OPERATIONS >> later->kind & 1));
}

/* Two atomics of one kind give the same result in either order, if nobody looks at what was there. */
static bool commute(const struct inspection *inspection, uint32_t earlier, uint32_t later)
{
    const struct instruction *a = instruction_at(inspection, earlier), *b = instruction_at(inspection, later);
    enum stem operation = a->opcode->operation;
    return a->opcode == b->opcode && a->opcode->action == ACTION_ATOMIC && !a->has_result && !b->has_result &&
           (operation == STEM_ADD || operation == STEM_SUB || operation == STEM_MIN ||
            operation == STEM_MAX || operation == STEM_AND || operation == STEM_OR || operation == STEM_XOR);
}

static enum severity severity_of(const struct conflict_rule *rule, const struct tracked_access *earlier,
                                 const struct tracked_access *later, enum overlap overlap)
{
    enum severity severity = overlap == OVERLAP_SURELY  ? rule->surely
                             : overlap == OVERLAP_MAYBE ? rule->maybe
                                                        : SEVERITY_NOTE;
    if (!((earlier->traits | later->traits) & ACCESS_IS_FLAT))
        return severity;
    /* A flat access may not be to LDS at all. */
    bool is_likely = overlap == OVERLAP_SURELY || (earlier->kind == OPERATION_LDS_WRITE &&
                                                   !(earlier->traits & later->traits & ACCESS_IS_FLAT));
    return MIN(severity, is_likely ? SEVERITY_WARNING : SEVERITY_NOTE);
}

static struct order_fault judge(struct conflict_search *search, const struct conflict_rule *rule,
                                const struct tracked_access *earlier, const struct tracked_access *later)
{
    struct order_fault fault = {earlier->signal == NO_STATEMENT ? later->statement : earlier->signal,
                                rule->kind,
                                earlier->statement,
                                SEVERITY_NOTE,
                                later->statement,
                                earlier->stream,
                                earlier->age,
                                earlier->milestones};
    uint32_t waves = earlier->waves | later->waves;
    bool needs_no_address = (rule->kind == FAULT_GLOBAL_WRITE && (later->traits & ACCESS_IS_FLAG)) ||
                            (rule->kind == FAULT_INVALIDATE && (later->traits & ACCESS_IS_CACHED));
    if (needs_no_address && (waves & (waves - 1))) {
        fault.severity = SEVERITY_WARNING;
    } else if (rule->surely) {
        fault.meeting =
            reaches_overlap(&(struct overlap_query){{&earlier->bytes, &later->bytes},
                                                    {earlier->waves, later->waves},
                                                    rule->kind == FAULT_COPY,
                                                    largest_lds(search->inspection->program->target)},
                            &search->misses);
        if (fault.meeting.overlap != OVERLAP_NEVER && rule->kind == FAULT_COPY &&
            guards_exclude(search->items, search->conditions, &earlier->bytes, &later->bytes,
                           earlier->waves & later->waves))
            fault.meeting.overlap = OVERLAP_NEVER;
        fault.severity = severity_of(rule, earlier, later, fault.meeting.overlap);
    }
    return fault;
}

/* The accesses that have been added last: those of a signal and a stream, from an age on. */
struct added_accesses {
    uint32_t signal;
    unsigned stream, age;
};

static void add_with_older(GHashTable *faults, const struct order_fault *fault, const GArray *accesses,
                           uint32_t signal, struct added_accesses *added)
{
    if (!order_faults_add(faults, fault) || fault->kind > FAULT_NONE)
        return;
    unsigned added_from = added->signal == signal && added->stream == fault->stream ? added->age : UINT_MAX;
    if (fault->age >= added_from)
        return;
    *added = (struct added_accesses){signal, fault->stream, fault->age};
    for (unsigned i = 0; i < accesses->len; i++) {
        const struct tracked_access *other = &g_array_index(accesses, struct tracked_access, i);
        if (other->signal == signal && other->stream == fault->stream && other->age >= fault->age &&
            other->age < added_from)
            order_faults_add(faults, &(struct order_fault){fault->statement, FAULT_NONE, other->statement,
                                                           .stream = other->stream, .age = other->age});
    }
}

static void judge_list(struct conflict_search *search, const GArray *accesses,
                       const struct tracked_access *later, bool are_own)
{
    bool is_in_lds = LDS_OPERATIONS >> later->kind & 1;
    unsigned kinds = are_own ? kinds_before(within_wave, later) : kinds_before(across_barrier, later);
    struct added_accesses added = {.age = UINT_MAX};
    for (unsigned i = 0; i < accesses->len; i++) {
        const struct tracked_access *earlier = &g_array_index(accesses, struct tracked_access, i);
        if (!(kinds >> earlier->kind & 1) || (is_in_lds && reaches_lie_apart(&earlier->bytes, &later->bytes)))
            continue;
        if (earlier->ahead_of || (are_own && are_in_order(earlier, later)))
            continue;
        const struct conflict_rule *rule = rule_for(are_own                           ? within_wave
                                                    : earlier->signal == NO_STATEMENT ? with_no_barrier
                                                                                      : across_barrier,
                                                    earlier, later);
        if (!rule || (rule->kind == FAULT_RACE && !search->finds_races))
            continue;
        struct order_fault fault = judge(search, rule, earlier, later);
        /* An atomic is not the flag of what it did itself on an earlier trip. */
        bool is_flag = (later->traits & ACCESS_IS_FLAG) && later->statement != earlier->statement;
        if (fault.severity != SEVERITY_NOTE &&
            (is_flag || !commute(search->inspection, earlier->statement, later->statement)))
            add_with_older(search->faults, &fault, accesses, earlier->signal, &added);
    }
}

void find_conflicts(struct conflict_search *search, const struct wave_group *group,
                    const struct tracked_access *access)
{
    judge_list(search, group->in_flight, access, true);
    judge_list(search, group->exposed, access, false);
}
