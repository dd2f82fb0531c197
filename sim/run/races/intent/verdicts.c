#include "sim/run/races/intent/verdicts.h"

#include "sim/run/launch/service_areas.h"
#include "sim/run/races/intent/spelling.h"
#include "sim/run/races/intent/updates.h"

static const struct opcode *opcode_at(const struct race_evidence *evidence, uint32_t statement)
{
    return evidence->code->program->statements[statement].instruction->opcode;
}

/* A load with nothing but waits between it and an invalidate is how compilers spell an acquire. A plain load
 * before a fence looks the same, so it must have one address if it has no scope. */
static bool is_acquire_load(const struct race_evidence *evidence, const struct record_site *load)
{
    uint32_t next = load->statement + 1, end = evidence->code->program->statement_count;
    while (next < end && opcode_at(evidence, next)->action == ACTION_WAIT)
        next++;
    return (load->flags & (SITE_UNIFORM | SITE_ATOMIC)) && next > load->statement + 1 && next < end &&
           opcode_at(evidence, next)->action == ACTION_INVALIDATE;
}

/* Whether it reads a flag or takes a lock. */
static bool reads_flag(const struct race_evidence *evidence, const struct record_site *site)
{
    if (roles_poll(&evidence->roles, site->statement))
        return true;
    if (site->kind == ACCESS_ATOMIC)
        return opcode_exchanges(opcode_at(evidence, site->statement));
    return site->kind == ACCESS_LOAD && is_acquire_load(evidence, site);
}

bool follows_without_barrier(const struct program *program, uint32_t from, uint32_t to)
{
    const struct function *function = program_function_at(program, from);
    g_autofree bool *is_seen = g_new0(bool, function->end - function->first);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(starts, &(uint32_t){from + 1}, 1);
    for (unsigned i = 0; i < starts->len; i++)
        for (uint32_t at = g_array_index(starts, uint32_t, i);
             at >= function->first && at < function->end && !is_seen[at - function->first]; at++) {
            enum action action = program->statements[at].instruction->opcode->action;
            if (at == to)
                return true;
            is_seen[at - function->first] = true;
            if (action == ACTION_BRANCH || action == ACTION_JUMP)
                g_array_append_val(starts, program->statements[at].target);
            if (action == ACTION_BARRIER_WAIT || action == ACTION_JUMP || action == ACTION_INDIRECT_JUMP ||
                action == ACTION_END)
                break;
        }
    return false;
}

static enum spelling spelling_at(const struct race_evidence *evidence, const struct record_site *site)
{
    if (site->kind == ACCESS_ATOMIC || site->scope > SCOPE_CU)
        return SPELT_ATOMIC;
    if (!opcode_can_be_atomic(opcode_at(evidence, site->statement)))
        return SPELT_PLAIN;
    void *key = GUINT_TO_POINTER(site->statement);
    if (!g_hash_table_contains(evidence->spellings, key))
        g_hash_table_insert(evidence->spellings, key,
                            GUINT_TO_POINTER(spelling_of(evidence->code->program, site->statement)));
    return GPOINTER_TO_UINT(g_hash_table_lookup(evidence->spellings, key));
}

/* Whether an access that conflicts with `other` is meant to be atomic. */
static bool is_meant_atomic(const struct race_evidence *evidence, const struct record_site *site,
                            const struct record_site *other)
{
    if (milestone_is_of_copies(site->milestone))
        return site->kind == ACCESS_ATOMIC;
    if (spelling_at(evidence, site) == SPELT_ATOMIC)
        return true;
    if (site->kind == ACCESS_LOAD)
        return reads_flag(evidence, site);
    if (!reads_flag(evidence, other))
        return false;
    /* What remains is to tell a store that sets a flag or gives up a lock from one that initialises it. */
    if (site->flags & SITE_AFTER_ACQUIRE)
        return true;
    if (other->kind == ACCESS_LOAD)
        return !(site->flags & SITE_STORES_ZERO) || (site->flags & SITE_AFTER_BARRIER);
    return !(site->flags & SITE_STORES_ZERO) && roles_poll(&evidence->roles, other->statement);
}

/* A poll that invalidates on each trip gets as far as a load of that scope. */
static enum scope reach_of(const struct race_evidence *evidence, const struct record_site *site)
{
    const struct load_role *poll =
        site->kind == ACCESS_LOAD ? roles_poll(&evidence->roles, site->statement) : NULL;
    unsigned refreshes = poll ? poll->refreshes : 0;
    const struct memory_system *system = evidence->code->machine->system;
    enum scope reach = SCOPE_CU;
    if (refreshes & CACHE_BIT(site->milestone == DONE_SCALAR ? CACHE_SCALAR : CACHE_GL1))
        reach = scope_passing(system, CACHE_GL1);
    else if ((refreshes & CACHE_BIT(CACHE_GL0)) && site->milestone != DONE_SCALAR)
        reach = scope_passing(system, CACHE_GL0);
    return MAX(reach, (enum scope)site->scope);
}

/* A wrong first guess only makes the compare-and-swap that follows try again, unless it can keep the wave
 * from getting there. */
static bool is_harmless_guess(const struct race_evidence *evidence, const struct record_site *load,
                              const struct record_site *write)
{
    const struct load_role *role = roles_find(&evidence->roles, load->statement);
    return load->kind == ACCESS_LOAD && role && role->is_guess && !role->is_repeated &&
           (write->kind == ACCESS_ATOMIC || write->scope > SCOPE_CU);
}

static bool is_volatile(const struct race_evidence *evidence, const struct record_site *site)
{
    return code_is_like_volatile(evidence->code, site->statement) && !reads_flag(evidence, site);
}

/* Relaxed atomics mostly look at one word for all lanes, or at words that an atomic may then update. A
 * barrier is mostly missing between accesses to a word for each lane, or after the store that first fills a
 * word of LDS. Nor would an atomic load and store save a sum. */
static bool looks_relaxed(const struct race_evidence *evidence, const struct access_conflict *conflict,
                          const struct record_site *site, const struct record_site *other)
{
    enum spelling spelling = spelling_at(evidence, site);
    if (spelling == SPELT_ATOMIC || spelling == SPELT_PLAIN)
        return spelling == SPELT_ATOMIC;
    if (site->kind == ACCESS_STORE)
        return (site->flags & SITE_UNIFORM) &&
               (conflict->space == SPACE_GLOBAL || (site->flags & SITE_AFTER_BARRIER));
    if (other->kind == ACCESS_STORE && stores_update_of(evidence->code, site->statement, other->statement))
        return false;
    return (site->flags & SITE_UNIFORM) ||
           (other->kind == ACCESS_ATOMIC &&
            follows_without_barrier(evidence->code->program, site->statement, other->statement));
}

/* Only a compiler spells an atomic as a plain access, and compiled code has metadata. */
bool conflict_may_be_relaxed(const struct race_evidence *evidence, const struct access_conflict *conflict)
{
    const struct record_site *earlier = &conflict->earlier.site, *later = &conflict->later.site;
    return evidence->launch->has_metadata && conflict->needed == SCOPE_CU &&
           (conflict->kind == CONFLICT_UNORDERED ||
            action_accesses_memory(opcode_at(evidence, conflict->release)->action)) &&
           looks_relaxed(evidence, conflict, earlier, later) &&
           looks_relaxed(evidence, conflict, later, earlier);
}

static bool is_untried(const struct race_evidence *evidence, const struct record_site *site)
{
    const struct load_role *role = roles_find(&evidence->roles, site->statement);
    return role && role->is_untried;
}

static bool is_in_allocator(const struct race_evidence *evidence, const struct record_site *site)
{
    return g_str_has_prefix(program_function_at(evidence->code->program, site->statement)->name,
                            "__ockl_dm_");
}

/* ROCm's device libraries keep their own lock-free records, which the host takes part in. */
static bool belongs_to_the_runtime(const struct race_evidence *evidence,
                                   const struct access_conflict *conflict)
{
    return (conflict->space == SPACE_GLOBAL && service_keeps_records_at(conflict->address)) ||
           is_in_allocator(evidence, &conflict->earlier.site) ||
           is_in_allocator(evidence, &conflict->later.site);
}

const struct conflict_side *narrow_side(const struct race_evidence *evidence,
                                        const struct access_conflict *conflict)
{
    const struct conflict_side *earlier = &conflict->earlier, *later = &conflict->later;
    bool earlier_reaches = reach_of(evidence, &earlier->site) >= conflict->needed;
    if (earlier_reaches || reach_of(evidence, &later->site) >= conflict->needed)
        return earlier_reaches ? later : earlier;
    return later->site.kind == ACCESS_STORE || earlier->site.kind == ACCESS_LOAD ? earlier : later;
}

static enum race_verdict verdict_on_atomics(const struct race_evidence *evidence,
                                            const struct access_conflict *conflict)
{
    const struct conflict_side *narrow = narrow_side(evidence, conflict);
    const struct conflict_side *other = other_side(conflict, narrow);
    if (reach_of(evidence, &narrow->site) >= conflict->needed)
        return is_volatile(evidence, &narrow->site) && is_volatile(evidence, &other->site) ? VERDICT_VOLATILE
                                                                                           : VERDICT_HARMLESS;
    return narrow->site.kind == ACCESS_STORE && reach_of(evidence, &other->site) >= conflict->needed
               ? VERDICT_NARROW_STORE
               : VERDICT_NARROW;
}

enum race_verdict verdict_on(const struct race_evidence *evidence, const struct access_conflict *conflict)
{
    const struct record_site *earlier = &conflict->earlier.site, *later = &conflict->later.site;
    if (conflict->stores_agree || is_harmless_guess(evidence, earlier, later) ||
        is_harmless_guess(evidence, later, earlier) || belongs_to_the_runtime(evidence, conflict))
        return VERDICT_HARMLESS;
    if (conflict->kind == CONFLICT_STALE)
        return reach_of(evidence, later) > later->scope && reach_of(evidence, later) >= conflict->needed
                   ? VERDICT_HARMLESS
                   : VERDICT_STALE;
    if (is_meant_atomic(evidence, earlier, later) && is_meant_atomic(evidence, later, earlier))
        return verdict_on_atomics(evidence, conflict);
    if (is_untried(evidence, earlier) || is_untried(evidence, later))
        return VERDICT_UNTRIED;
    /* With no source at all, a missing barrier is far likelier. */
    if (conflict_may_be_relaxed(evidence, conflict) && spelling_at(evidence, earlier) != SPELT_UNKNOWN &&
        spelling_at(evidence, later) != SPELT_UNKNOWN)
        return VERDICT_RELAXED;
    return conflict->kind == CONFLICT_UNWAITED ? VERDICT_UNWAITED : VERDICT_RACE;
}
