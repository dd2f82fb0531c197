#include "sim/lower/lower.h"

#include "sim/effects.h"

#define BIT(counter) (1u << (counter))

/* Which of the wave's earlier vector operations a wait is for. */
enum awaited {
    AWAIT_LOADS = 1 << 0,
    AWAIT_IMAGES = 1 << 1, /* Samples and BVH operations: loads, but never atomic ones. */
    AWAIT_STORES = 1 << 2,
    AWAIT_ALL = AWAIT_LOADS | AWAIT_IMAGES | AWAIT_STORES,
};

/* How far apart the waves that synchronise can be. */
enum reach { REACH_WAVE, REACH_CU, REACH_WORKGROUP, REACH_DEVICE };

struct sequence_builder {
    const struct lowering *lowering;
    const struct cache_spelling *table;
    enum ordering ordering;
    bool is_one_as;
    enum reach reach;
    enum scope scope; /* Of the instructions that reach that far. */
    struct sequence sequence;
};

static struct sequence_builder builder_for(const struct lowering *lowering, enum ordering ordering,
                                           enum sync_scope scope, bool is_one_as)
{
    const struct memory_system *system = &memory_systems[lowering->generation];
    struct sequence_builder builder = {lowering, &system->spelling, ordering, is_one_as, REACH_WAVE};
    bool spans_cus = lowering->spans_cus || lowering->generation == GENERATION_GFX125X;
    if (scope == SYNC_WORKGROUP) {
        builder.reach = spans_cus ? REACH_WORKGROUP : REACH_CU;
        builder.scope = workgroup_scope(system, spans_cus);
    } else if (scope > SYNC_WORKGROUP) {
        /* A cluster lies in one shader engine. A processor that has no clusters takes it for the agent. */
        bool is_cluster = scope == SYNC_CLUSTER && lowering->generation == GENERATION_GFX125X;
        builder.reach = REACH_DEVICE;
        builder.scope = is_cluster ? SCOPE_SE : scope == SYNC_SYSTEM ? SCOPE_SYS : SCOPE_DEV;
    }
    return builder;
}

static struct sequence_step *add_step(struct sequence_builder *builder, enum sequence_step_kind kind)
{
    struct sequence *sequence = &builder->sequence;
    if (kind == SEQUENCE_WAIT && sequence->count &&
        sequence->steps[sequence->count - 1].kind == SEQUENCE_WAIT)
        return &sequence->steps[sequence->count - 1];
    g_assert(sequence->count < MAX_SEQUENCE_STEPS);
    sequence->steps[sequence->count].kind = kind;
    return &sequence->steps[sequence->count++];
}

static void set_text(struct sequence_step *step, const char *first, const char *second)
{
    g_assert(strlen(first) + strlen(second) < sizeof step->text);
    stpcpy(stpcpy(step->text, first), second);
}

static void add_wait(struct sequence_builder *builder, unsigned counters)
{
    if (counters)
        add_step(builder, SEQUENCE_WAIT)->counters |= counters;
}

static void add_cache_operation(struct sequence_builder *builder, enum sequence_step_kind kind,
                                const struct cache_operation *operation)
{
    if (!operation->mnemonic)
        return;
    struct sequence_step *step = add_step(builder, kind);
    step->scope = operation->scope;
    step->mnemonic = operation->mnemonic;
    set_text(step, operation->mnemonic, operation->modifiers);
}

static unsigned vector_counters(enum generation generation, unsigned awaited)
{
    if (generation < GENERATION_GFX10)
        return BIT(COUNTER_LOAD);
    unsigned counters = awaited & AWAIT_LOADS ? BIT(COUNTER_LOAD) : 0;
    if (awaited & AWAIT_STORES)
        counters |= BIT(COUNTER_STORE);
    if ((awaited & AWAIT_IMAGES) && generation == GENERATION_GFX120X)
        counters |= BIT(COUNTER_SAMPLE) | BIT(COUNTER_BVH);
    return counters;
}

/* Waits until the waves within reach can see the operations on `spaces`. */
static void await_spaces(struct sequence_builder *builder, unsigned spaces, unsigned awaited)
{
    enum generation generation = builder->lowering->generation;
    if (builder->reach == REACH_WAVE)
        return;
    /* A CU keeps its vector operations in order. From gfx10 on a release waits all the same, or a wider
     * release by the wave that acquires it could not cover them. */
    bool leaves_cu =
        builder->reach > REACH_CU || (generation >= GENERATION_GFX10 && ordering_releases(builder->ordering));
    if ((spaces & (ADDRESS_SPACE_GLOBAL | ADDRESS_SPACE_SCRATCH)) && leaves_cu)
        add_wait(builder, vector_counters(generation, awaited));
    /* LDS and GDS each keep one order, so only another address space can need a wait for them. */
    if (builder->is_one_as)
        return;
    /* A split workgroup has no LDS, and is otherwise treated as an agent. */
    bool is_split = builder->lowering->spans_cus && generation < GENERATION_GFX10;
    bool has_gds = generation < GENERATION_GFX120X && (builder->reach == REACH_DEVICE || is_split);
    if (((spaces & ADDRESS_SPACE_LDS) && !is_split) || ((spaces & ADDRESS_SPACE_GDS) && has_gds))
        add_wait(builder, BIT(COUNTER_DS));
}

/* Only gfx1250 lets other lanes address scratch memory. */
static bool is_cached(const struct sequence_builder *builder, unsigned spaces)
{
    return spaces &
           (builder->lowering->generation == GENERATION_GFX125X ? ADDRESS_SPACE_GLOBAL | ADDRESS_SPACE_SCRATCH
                                                                : ADDRESS_SPACE_GLOBAL);
}

/* On gfx1250, a cache operation that reaches L2 keeps no order with the wave's accesses. LLVM waits for that
 * from version 23 on. */
static bool maintains_l2_out_of_order(const struct sequence_builder *builder, unsigned spaces)
{
    return builder->lowering->generation == GENERATION_GFX125X && builder->scope >= SCOPE_DEV &&
           is_cached(builder, spaces);
}

static void release(struct sequence_builder *builder, unsigned spaces)
{
    if (maintains_l2_out_of_order(builder, spaces))
        add_wait(builder, BIT(COUNTER_LOAD) | BIT(COUNTER_STORE));
    if (is_cached(builder, spaces))
        add_cache_operation(builder, SEQUENCE_WRITE_BACK, &builder->table->write_back[builder->scope]);
    await_spaces(builder, spaces, AWAIT_ALL);
    struct sequence *sequence = &builder->sequence;
    bool has_lds_copies = builder->lowering->generation <= GENERATION_GFX10;
    if ((spaces & ADDRESS_SPACE_LDS) && has_lds_copies && sequence->count)
        sequence->steps[sequence->count - 1].awaits_lds_copies = true;
}

static void invalidate(struct sequence_builder *builder, unsigned spaces)
{
    for (unsigned i = 0; i < MAX_INVALIDATES && is_cached(builder, spaces); i++)
        add_cache_operation(builder, SEQUENCE_INVALIDATE, &builder->table->invalidate[builder->scope][i]);
    if (maintains_l2_out_of_order(builder, spaces))
        add_wait(builder, BIT(COUNTER_LOAD));
}

struct sequence lower_fence(const struct lowering *lowering, struct fence fence)
{
    struct sequence_builder builder = builder_for(lowering, fence.ordering, fence.scope, fence.is_one_as);
    if (ordering_releases(fence.ordering))
        release(&builder, fence.spaces);
    else if (ordering_acquires(fence.ordering))
        await_spaces(&builder, fence.spaces, AWAIT_LOADS | AWAIT_STORES);
    if (ordering_acquires(fence.ordering))
        invalidate(&builder, fence.spaces);
    return builder.sequence;
}

static void add_access(struct sequence_builder *builder, const struct source_access *access,
                       const char *first, const char *second)
{
    struct sequence_step *step = add_step(builder, SEQUENCE_ACCESS);
    if (access->spaces != ADDRESS_SPACE_LDS)
        set_text(step, first ? first : "", second ? second : "");
}

/* A SCOPE_SYS store keeps its order only against operations that have completed. */
static void await_before_sys_store(struct sequence_builder *builder)
{
    if (builder->lowering->generation == GENERATION_GFX120X)
        add_wait(builder, SYS_STORE_COUNTERS);
}

/* A replay after a page fault must not repeat an access that others can observe. */
static void await_replays(struct sequence_builder *builder, const struct source_access *access)
{
    if (builder->lowering->generation == GENERATION_GFX125X && access->spaces != ADDRESS_SPACE_LDS)
        add_wait(builder, BIT(COUNTER_X));
}

static void lower_plain(struct sequence_builder *builder, const struct source_access *access)
{
    enum generation generation = builder->lowering->generation;
    bool is_volatile = access->is_volatile && access->spaces != ADDRESS_SPACE_LDS;
    /* Before GFX12 the two attributes compete for the same bits, and volatile wins. */
    bool is_nontemporal = access->is_nontemporal && (!is_volatile || generation >= GENERATION_GFX120X);
    if (is_volatile && access->kind == LOWER_STORE)
        await_before_sys_store(builder);
    if (is_volatile)
        await_replays(builder, access);
    add_access(builder, access, is_nontemporal ? builder->table->is_nontemporal[access->kind] : NULL,
               is_volatile ? builder->table->is_volatile[access->kind] : NULL);
    if (is_volatile)
        add_wait(builder, vector_counters(generation, access->kind == LOWER_LOAD ? AWAIT_LOADS | AWAIT_IMAGES
                                                                                 : AWAIT_STORES));
}

static void lower_atomic(struct sequence_builder *builder, const struct source_access *access)
{
    const struct cache_spelling *table = builder->table;
    const char *const *marks = access->kind == LOWER_LOAD    ? table->load
                               : access->kind == LOWER_STORE ? table->store
                                                             : table->rmw;
    bool is_marked = access->ordering != ORDERING_UNORDERED && builder->reach != REACH_WAVE;
    bool returns = source_access_returns(access);
    unsigned ordered = access->is_one_as ? access->spaces : ADDRESS_SPACES_ATOMIC;

    if (access->kind == LOWER_LOAD && builder->ordering == ORDERING_SEQ_CST)
        await_spaces(builder, ordered, AWAIT_ALL);
    else if (ordering_releases(builder->ordering))
        release(builder, ordered);
    if (access->kind == LOWER_STORE && is_marked && builder->scope == SCOPE_SYS &&
        builder->lowering->sys_store_waits)
        await_before_sys_store(builder);
    if (access->kind != LOWER_LOAD)
        await_replays(builder, access);

    add_access(builder, access, returns && access->kind != LOWER_LOAD ? table->returning : NULL,
               is_marked ? marks[builder->scope] : NULL);

    if (access->kind != LOWER_STORE && ordering_acquires(builder->ordering)) {
        await_spaces(builder, access->spaces, returns ? AWAIT_LOADS : AWAIT_STORES);
        invalidate(builder, ordered);
    }
}

enum ordering access_ordering(const struct source_access *access)
{
    if (access->ordering == ORDERING_RELEASE && access->failure_ordering == ORDERING_ACQUIRE)
        return ORDERING_ACQ_REL;
    return MAX(access->ordering, access->failure_ordering);
}

const char *access_objection(const struct lowering *lowering, const struct source_access *access)
{
    enum ordering ordering = access->ordering;
    bool modifies = access->kind >= LOWER_RMW;
    if (access->spaces != ADDRESS_SPACE_GLOBAL && access->spaces != ADDRESS_SPACE_LDS &&
        access->spaces != ADDRESS_SPACE_SCRATCH && access->spaces != ADDRESS_SPACES_FLAT)
        return "an access is to one of global, flat, lds and scratch";
    if (access->spaces == ADDRESS_SPACES_FLAT && lowering->generation == GENERATION_GFX6)
        return "gfx6 has no flat instructions";
    if (access->kind == LOWER_LOAD && (ordering == ORDERING_RELEASE || ordering == ORDERING_ACQ_REL))
        return "a load cannot release; use acquire or seq_cst";
    if (access->kind == LOWER_STORE && (ordering == ORDERING_ACQUIRE || ordering == ORDERING_ACQ_REL))
        return "a store cannot acquire; use release or seq_cst";
    if (modifies && ordering < ORDERING_MONOTONIC)
        return "a read-modify-write is at least monotonic";
    if (access->failure_ordering && access->kind != LOWER_COMPARE_SWAP)
        return "only a cmpxchg has a second ordering, for failure";
    if (access->failure_ordering == ORDERING_UNORDERED || access->failure_ordering == ORDERING_RELEASE ||
        access->failure_ordering == ORDERING_ACQ_REL)
        return "a cmpxchg that fails only reads, so its second ordering is monotonic, acquire or seq_cst";
    if (access->spaces == ADDRESS_SPACE_SCRATCH && ordering != ORDERING_NOT_ATOMIC)
        return lowering->generation == GENERATION_GFX125X
                   ? "on gfx1250 an atomic on scratch memory goes through a flat address; ask for flat"
                   : "scratch memory is private to a lane, so its atomics compile to plain loads and stores";
    return NULL;
}

struct sequence lower_access(const struct lowering *lowering, const struct source_access *access)
{
    /* Nobody outside the workgroup can observe its LDS. */
    enum sync_scope scope =
        access->spaces == ADDRESS_SPACE_LDS ? MIN(access->scope, SYNC_WORKGROUP) : access->scope;
    struct sequence_builder builder =
        builder_for(lowering, access_ordering(access), scope, access->is_one_as);
    if (access->ordering == ORDERING_NOT_ATOMIC)
        lower_plain(&builder, access);
    else
        lower_atomic(&builder, access);
    return builder.sequence;
}

struct wait sequence_step_wait(const struct sequence_step *step)
{
    struct wait wait = wait_none();
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (step->counters & BIT(counter))
            wait_tighten(&wait, counter, 0);
    return wait;
}
