#include "sim/litmus/model/kernel/races.h"

#include "sim/findings/rules.h"
#include "sim/litmus/model/kernel/discards.h"
#include "sim/litmus/model/kernel/roles.h"
#include "sim/litmus/model/order.h"

/* One of two accesses in flight. */
struct party {
    unsigned thread;
    const struct request *request;
    bool is_marked; /* As an atomic. */
    bool is_atomic; /* At a scope that takes in both waves. */
};

enum ruling {
    RULING_HARMLESS,    /* Their order does not matter. */
    RULING_ATOMIC,      /* It matters, and was meant to. */
    RULING_POLLED,      /* The same, and the reader shows that the word is a flag. */
    RULING_DOUBTFUL,    /* The same, if some reader does. */
    RULING_NARROW_FLAG, /* A flag's store is too narrow, but reaches GL2 anyway. */
    RULING_NARROW,
    RULING_RACE,
};

static enum scope scope_between(const struct model *model, const struct party *a, const struct party *b)
{
    if (a->request->path == PATH_LDS)
        return SCOPE_CU;
    if (!(model->mates[a->thread] >> b->thread & 1))
        return scope_passing(model->test->system, CACHE_GL1);
    bool has_scalar = a->request->path == PATH_SCALAR || b->request->path == PATH_SCALAR;
    return (model->neighbours[a->thread] >> b->thread & 1) && !has_scalar
               ? SCOPE_CU
               : scope_passing(model->test->system, CACHE_GL0);
}

static bool store_the_same(const struct transfer *a, const struct transfer *b)
{
    for (const struct piece *ours = a->pieces; ours < a->pieces + a->piece_count; ours++)
        for (const struct piece *theirs = b->pieces; theirs < b->pieces + b->piece_count; theirs++)
            for (uint64_t place = MAX(ours->place, theirs->place);
                 place < MIN(ours->place + ours->size, theirs->place + theirs->size); place++)
                if ((uint8_t)(ours->value >> 8 * (place - ours->place)) !=
                    (uint8_t)(theirs->value >> 8 * (place - theirs->place)))
                    return false;
    return true;
}

/* At CU scope no instruction marks an atomic load or store, so the code gets the benefit of more doubt. */
static enum ruling rule_on_reader(struct model *model, const struct party *reader, const struct party *writer,
                                  enum scope needed)
{
    const struct request *read = reader->request;
    unsigned roles =
        read_roles(model, reader->thread, read->statement, writer->request->transfer->pieces[0].value);
    unsigned signs =
        ROLE_POLL | ROLE_GUESS | ROLE_EXCHANGE | (needed == SCOPE_CU || reader->is_atomic ? ROLE_ACQUIRE : 0);
    if (!(roles & signs) && load_may_be_unused(model, reader->thread, read, writer->request->transfer->bytes,
                                               writer->request->kind == REQUEST_ATOMIC))
        return RULING_HARMLESS;
    if (!(roles & signs))
        return reader->is_marked && writer->is_marked ? RULING_NARROW : RULING_RACE;
    return writer->is_atomic || needed == SCOPE_CU ? RULING_POLLED : RULING_NARROW_FLAG;
}

/* What an integer atomic that returns nothing does, if several such give the same in any order. */
static enum stem commuting_operation(const struct request *request)
{
    const struct operation *operation = request->transfer->operation;
    if (request->kind != REQUEST_ATOMIC || request->returns || !operation->accesses_memory ||
        type_is_float(operation->instruction->opcode->type))
        return STEM_OTHER;
    enum stem stem = operation->instruction->opcode->operation;
    bool commutes = stem == STEM_ADD || stem == STEM_MIN || stem == STEM_MAX || stem == STEM_AND ||
                    stem == STEM_OR || stem == STEM_XOR;
    return stem == STEM_SUB ? STEM_ADD : commutes ? stem : STEM_OTHER;
}

static bool commute(const struct request *a, const struct request *b)
{
    return commuting_operation(a) != STEM_OTHER && commuting_operation(a) == commuting_operation(b) &&
           a->transfer->operation->instruction->opcode->type ==
               b->transfer->operation->instruction->opcode->type;
}

static enum ruling rule_on(struct model *model, const struct party *a, const struct party *b,
                           enum scope needed)
{
    const struct request *first = a->request, *second = b->request;
    if (a->is_atomic && b->is_atomic)
        return commute(first, second) ? RULING_HARMLESS : RULING_ATOMIC;
    if ((first->kind == REQUEST_ATOMIC && !a->is_atomic) || (second->kind == REQUEST_ATOMIC && !b->is_atomic))
        return a->is_marked && b->is_marked ? RULING_NARROW : RULING_RACE;
    if (first->kind != REQUEST_STORE || second->kind != REQUEST_STORE) {
        bool first_reads = first->kind == REQUEST_LOAD || second->kind == REQUEST_STORE;
        return first_reads ? rule_on_reader(model, a, b, needed) : rule_on_reader(model, b, a, needed);
    }
    if (store_the_same(first->transfer, second->transfer))
        return RULING_HARMLESS;
    if (needed == SCOPE_CU && first->transfer->piece_count <= 2 && !request_is_copy(first) &&
        !request_is_copy(second))
        return RULING_DOUBTFUL;
    return a->is_marked && b->is_marked ? RULING_NARROW : RULING_RACE;
}

static bool is_allowed(const struct model *model, const struct rule *rule, const struct obstacle *fault)
{
    const struct program *program = model->test->threads[0].program;
    const struct policy *policy = model->test->policy;
    return policy_allows(policy, program, rule, fault->statement) ||
           (fault->other_statement != NO_STATEMENT &&
            policy_allows(policy, program, rule, fault->other_statement));
}

static uint64_t first_place(struct line_bytes bytes)
{
    return bytes.line + __builtin_ctzll(bytes.mask);
}

static void mark(const struct model *model, struct party *party, enum scope needed)
{
    party->is_marked = party->request->kind == REQUEST_ATOMIC ||
                       access_spelling(model, party->request->statement) == SPELT_ATOMIC;
    party->is_atomic = party->is_marked && party->request->scope >= needed;
}

static void judge(struct model *model, struct party earlier, struct party later, uint64_t place)
{
    struct model_core *core = model->core;
    enum scope needed = scope_between(model, &earlier, &later);
    mark(model, &earlier, needed);
    mark(model, &later, needed);
    enum ruling ruling = rule_on(model, &earlier, &later, needed);
    if (ruling == RULING_HARMLESS || (ruling == RULING_ATOMIC && !later.request->is_data))
        return;
    struct obstacle fault = {ruling == RULING_RACE || ruling == RULING_DOUBTFUL ? OBSTACLE_RACE
                                                                                : OBSTACLE_NARROW_SCOPE,
                             later.thread,
                             later.request->statement,
                             NULL,
                             place,
                             earlier.thread,
                             earlier.request->statement,
                             .needed = needed};
    if (ruling >= RULING_DOUBTFUL && is_allowed(model, obstacle_rule(model, &fault), &fault))
        ruling = RULING_ATOMIC;

    pthread_mutex_lock(&core->surroundings.lock);
    struct sharing *sharing = &core->surroundings.sharing;
    if (ruling == RULING_DOUBTFUL && !sharing_is_polled(sharing, place)) {
        if (model->doubts_stores)
            ruling = RULING_RACE;
        else
            intern(&core->doubts, &place, sizeof place);
    }
    if (ruling == RULING_NARROW_FLAG && !core->warning.kind)
        core->warning = fault;
    if (ruling < RULING_NARROW)
        sharing_promote(sharing, earlier.request->transfer->bytes, later.request->transfer->bytes,
                        ruling == RULING_POLLED);
    else
        model_obstruct(model, fault);
    pthread_mutex_unlock(&core->surroundings.lock);
}

/* A CU keeps the order in which vector operations reach it. On gfx1250, so does a shader engine. */
static bool is_in_order(const struct model *model, const struct party *earlier, const struct party *later)
{
    const struct request *first = earlier->request, *second = later->request;
    if (model->holds_stores && first->phase != PHASE_ISSUED)
        return model->mates[later->thread] >> earlier->thread & 1;
    if (earlier->thread == later->thread)
        return accesses_keep_order(first, second);
    return first->path == PATH_VECTOR && second->path == PATH_VECTOR && first->phase != PHASE_ISSUED &&
           (model->neighbours[later->thread] >> earlier->thread & 1);
}

/* Where the first write of a word in LDS is excused as a flag's or is an atomic, no race shows that the
 * barrier after it is missing. An exchange may be meant as that write. */
static void check_written(struct model *model, unsigned thread, const struct request *read)
{
    const struct litmus_test *test = model->test;
    const struct thread_state *state = model_thread(model, thread);
    if (model_line(model, read->location)->stale[lds_written_slot(test, thread)] || request_is_copy(read) ||
        test->threads[thread].program->statements[read->statement].instruction->opcode->operation ==
            STEM_SWAP)
        return;
    for (const struct request *own = state->requests; own < state->requests + state->count; own++)
        if (request_writes(own) && (request_homes(own) & request_homes(read)))
            return;
    struct obstacle fault = {
        OBSTACLE_UNWRITTEN, thread, read->statement,
        "can read this word of LDS before anything has written it; a barrier must follow its first write",
        .other_statement = NO_STATEMENT};
    if ((access_spelling(model, read->statement) == SPELT_ATOMIC ||
         (read_roles(model, thread, read->statement, 1) & ROLE_POLL)) &&
        !is_allowed(model, obstacle_rule(model, &fault), &fault))
        model_obstruct(model, fault);
}

void races_check_issue(struct model *model, unsigned thread, const struct request *request)
{
    struct party later = {thread, request};
    uint32_t threads = request->path == PATH_LDS ? model->peers[thread] : litmus_all_threads(model->test);
    FOR_EACH_BIT(t, threads) {
        const struct thread_state *state = model_thread(model, t);
        for (const struct request *other = state->requests; other < state->requests + state->count; other++) {
            struct party earlier = {t, other};
            if (!(request_homes(other) & request->transfer->homes) ||
                !(request_writes(other) || request_writes(request)) || is_in_order(model, &earlier, &later))
                continue;
            struct line_bytes common = byte_sets_meet(request->transfer->bytes, other->transfer->bytes);
            if (common.mask && t == thread && request->path == PATH_SCALAR)
                races_check_stale(model, thread, request, CACHE_SCALAR, other->transfer->bytes,
                                  other->statement);
            else if (common.mask)
                judge(model, earlier, later, first_place(common));
        }
    }
    if (request->path == PATH_LDS && !request->is_data && request_reads(request))
        check_written(model, thread, request);
}

void races_check_stale(struct model *model, unsigned thread, const struct request *request,
                       enum cache_level level, const struct byte_set *missed, uint32_t writer)
{
    const struct byte_set *bytes = request->transfer->bytes;
    struct obstacle fault = {request->kind == REQUEST_STORE ? OBSTACLE_RACE : OBSTACLE_STALE_READ,
                             thread,
                             request->statement,
                             NULL,
                             first_place(byte_sets_meet(bytes, missed)),
                             NO_THREAD,
                             writer,
                             level};
    unsigned roles = request->kind == REQUEST_LOAD ? read_roles(model, thread, request->statement, 1) : 0;
    bool is_certain = !request->is_data || writer != NO_STATEMENT;
    bool is_meant =
        (roles & (ROLE_POLL | ROLE_GUESS)) || is_allowed(model, obstacle_rule(model, &fault), &fault);
    bool may_be_atomic =
        writer == NO_STATEMENT ||
        model->test->threads[thread].program->statements[writer].instruction->opcode->action == ACTION_ATOMIC;
    if (!is_meant && load_may_be_unused(model, thread, request, missed, may_be_atomic))
        return;
    if (!is_meant && is_certain)
        model_obstruct(model, fault);
    else if (request->is_data)
        model_promote(model, bytes, missed);
}

bool races_have_doubts(const struct model *model)
{
    const struct model_core *core = model->core;
    for (uint32_t i = 0; i < core->doubts.count; i++)
        if (!sharing_is_polled(&core->surroundings.sharing,
                               *(const uint64_t *)intern_entry(&core->doubts, i)))
            return true;
    return false;
}
