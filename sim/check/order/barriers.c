/* Operations in flight at a barrier, against what other waves do once they are past it. */
#include "sim/check/order/exposures.h"

#include "sim/check/flow/search.h"
#include "sim/check/order/meetings.h"
#include "sim/lower/lower.h"

enum fault { FAULT_LDS_STORE, FAULT_LDS_READ, FAULT_GLOBAL_STORE, FAULT_COUNT };

struct barrier_conflict {
    const struct claim *operation; /* NULL if there is none. */
    uint32_t access;
    enum severity severity;
    struct wait mend;
};

struct barrier_judgement {
    struct order_check *order;
    bool spans_cus;
    const struct exposure *exposures;
    unsigned count;
    struct barrier_conflict conflicts[FAULT_COUNT];
};

static bool is_global_store(const struct barrier_judgement *judgement, const struct claim *operation)
{
    return claim_marks(operation, OPERATION_BIT(GLOBAL_WRITE) | OPERATION_BIT(FLAT_WRITE)) &&
           judgement->order->inspection->rules.streams[operation->stream].counter != COUNTER_DS;
}

static void add_conflict(struct barrier_judgement *judgement, enum fault fault, const struct claim *operation,
                         uint32_t access, enum severity severity)
{
    struct barrier_conflict *conflict = &judgement->conflicts[fault];
    if (!conflict->operation)
        conflict->mend = wait_none();
    claim_mend(operation, &judgement->order->inspection->rules, &conflict->mend);
    if (!conflict->operation || severity > conflict->severity)
        *conflict = (struct barrier_conflict){operation, access, severity, conflict->mend};
}

static void hold_against_lds(struct barrier_judgement *judgement, const struct claim *operation,
                             uint32_t access, enum operation_kind later)
{
    const struct order_check *order = judgement->order;
    enum operation_kind earlier = tag_operation(operation->reg);
    enum overlap overlap = lds_overlap(order_access_of(order, operation), order_access_at(order, access));
    bool is_flat = later == OPERATION_FLAT_READ || later == OPERATION_FLAT_WRITE;
    if (overlap == OVERLAP_NEVER || (is_flat && earlier != OPERATION_LDS_WRITE))
        return;
    if (earlier == OPERATION_LDS_READ && (later == OPERATION_LDS_WRITE || later == OPERATION_COPY_TO_LDS))
        add_conflict(judgement, FAULT_LDS_READ, operation, access, SEVERITY_WARNING);
    /* A flat access may not be to LDS at all. */
    if (earlier == OPERATION_LDS_WRITE || earlier == OPERATION_FLAT_WRITE)
        add_conflict(judgement, FAULT_LDS_STORE, operation, access,
                     earlier == OPERATION_LDS_WRITE && !is_flat ? SEVERITY_ERROR : SEVERITY_WARNING);
    /* Pipelines leave copies to their other buffers in flight on purpose, so it takes proof to complain. */
    if (earlier == OPERATION_COPY_TO_LDS && later == OPERATION_LDS_READ &&
        (overlap == OVERLAP_SURELY || !order->accesses))
        add_conflict(judgement, FAULT_LDS_STORE, operation, access, SEVERITY_WARNING);
}

static enum search_step visit_after_barrier(void *context, uint32_t statement)
{
    static const unsigned may_use_lds = OPERATION_BIT(LDS_READ) | OPERATION_BIT(LDS_WRITE) |
                                        OPERATION_BIT(FLAT_READ) | OPERATION_BIT(FLAT_WRITE) |
                                        OPERATION_BIT(COPY_TO_LDS) | OPERATION_BIT(COPY_FROM_LDS);
    struct barrier_judgement *judgement = context;
    struct inspection *inspection = judgement->order->inspection;
    const struct instruction *instruction = instruction_at(inspection, statement);
    if (instruction->opcode->action < ACTION_LOAD)
        return SEARCH_ON;
    unsigned tag = effects_for(inspection, instruction)->tag;
    for (unsigned i = 0; i < judgement->count && tag; i++) {
        const struct claim *operation = &judgement->exposures[i].operation;
        if (order_has_blamed(judgement->order, operation->statement))
            continue;
        if (!is_global_store(judgement, operation) && (may_use_lds >> tag_operation(tag) & 1))
            hold_against_lds(judgement, operation, statement, tag_operation(tag));
        else if (is_global_store(judgement, operation) && (tag & TAG_FLAG) && judgement->spans_cus)
            add_conflict(judgement, FAULT_GLOBAL_STORE, operation, statement, SEVERITY_WARNING);
    }
    /* Nothing further on could add to this finding. */
    if (judgement->count == 1 && judgement->conflicts[FAULT_LDS_STORE].severity == SEVERITY_ERROR)
        return SEARCH_STOP;
    return waits_at_barrier(instruction) ? SEARCH_END_PATH : SEARCH_ON;
}

static bool has_conflict(const struct barrier_judgement *judgement, enum fault fault)
{
    return judgement->conflicts[fault].operation != NULL;
}

static void look_past(struct barrier_judgement *judgement, const GArray *waits)
{
    for (unsigned i = 0; i < waits->len; i++)
        search_after(judgement->order->inspection, g_array_index(waits, uint32_t, i), visit_after_barrier,
                     judgement);
}

static void find_conflicts(struct barrier_judgement *judgement, struct meetings *meetings)
{
    bool has_lds_store = false, matters = false;
    for (unsigned i = 0; i < judgement->count; i++) {
        const struct claim *operation = &judgement->exposures[i].operation;
        bool is_new = !order_has_blamed(judgement->order, operation->statement);
        has_lds_store |= is_new && claim_marks(operation, OPERATION_BIT(LDS_WRITE));
        matters |= is_new && (!is_global_store(judgement, operation) ||
                              (judgement->spans_cus && judgement->order->has_flags));
    }
    if (!matters)
        return;
    g_autoptr(GArray) own = waits_for_signal(judgement->order->inspection, judgement->exposures->statement);
    look_past(judgement, own);
    if (has_lds_store && !has_conflict(judgement, FAULT_LDS_STORE)) {
        g_autoptr(GArray) others = waits_on_other_paths(meetings, own->len ? g_array_index(own, uint32_t, 0)
                                                                           : judgement->exposures->statement);
        look_past(judgement, others);
    }
}

static void report(struct barrier_judgement *judgement, enum fault fault)
{
    static const struct {
        const struct rule *rule;
        const char *operation, *access;
    } words[FAULT_COUNT] = {
        [FAULT_LDS_STORE] = {&rule_barrier_lds_store, "a write to LDS",
                             "may use that LDS here, before the write has landed"},
        [FAULT_LDS_READ] = {&rule_barrier_lds_read, "a read of LDS",
                            "may overwrite that LDS here, before it has been read"},
        [FAULT_GLOBAL_STORE] = {&rule_barrier_global_store, "a global store",
                                "may write this flag before the store has landed"},
    };
    struct order_check *order = judgement->order;
    const struct barrier_conflict *conflict = &judgement->conflicts[fault];
    uint32_t barrier = judgement->exposures->statement;
    struct finding *finding = inspection_report(
        order->inspection, words[fault].rule, barrier, NULL, "%s is reached while %s may still be in flight",
        instruction_at(order->inspection, barrier)->opcode->name, words[fault].operation);
    finding->severity = conflict->severity;
    finding_add_note(finding, order->inspection->program, conflict->access,
                     "past the barrier, another wave %s", words[fault].access);
    order_explain(order, finding, conflict->operation, &conflict->mend);
}

/* A wait that mends one fault may mend another on the same counter, which then needs no finding. */
static void report_conflicts(struct barrier_judgement *judgement)
{
    struct wait mended = wait_none();
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++) {
        struct wait before = mended;
        if (has_conflict(judgement, fault))
            wait_combine(&mended, &judgement->conflicts[fault].mend);
        if (memcmp(&before, &mended, sizeof mended) != 0)
            report(judgement, fault);
    }
    order_blame(judgement->order, judgement->exposures, judgement->count, &mended);
}

/* With `reports` false, stops at the first conflict over LDS and returns true. */
static bool judge_each(struct order_check *order, bool reports)
{
    struct inspection *inspection = order->inspection;
    if (order->at_barriers->len == 0)
        return false;
    exposures_sort(order->at_barriers);
    const struct target *target = inspection->program->target;
    bool spans_cus = target->family >= FAMILY_GFX10_1 && lowering_for(target, inspection->function).spans_cus,
         found = false;
    struct meetings meetings = {inspection};
    for (unsigned i = 0; i < order->at_barriers->len && !found;) {
        struct barrier_judgement judgement = {order, spans_cus,
                                              &g_array_index(order->at_barriers, struct exposure, i),
                                              exposures_at_one_statement(order->at_barriers, i)};
        i += judgement.count;
        find_conflicts(&judgement, &meetings);
        if (reports)
            report_conflicts(&judgement);
        else
            found = has_conflict(&judgement, FAULT_LDS_STORE) || has_conflict(&judgement, FAULT_LDS_READ);
    }
    meetings_clear(&meetings);
    return found;
}

bool barriers_need_addresses(struct order_check *order)
{
    return judge_each(order, false);
}

void judge_barriers(struct order_check *order)
{
    judge_each(order, true);
}
