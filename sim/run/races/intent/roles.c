#include "sim/run/races/intent/roles.h"

#include "sim/run/observers/rehearsal.h"
#include "sim/run/races/intent/trails.h"

enum { LAPS_WANTED = 12, PEELED_LAPS = 2, MAX_PEELED_POLLS = 8 };
enum { MAX_TRIALS_PER_STATEMENT = 64, MAX_INSTRUCTIONS_REHEARSED = 20000000 };

struct role_observer {
    struct observer observer;
    struct load_roles *roles;
};

/* A wave's note: what its first lane has loaded since the wave last wrote shared memory or met a barrier. */
struct loaded_words {
    unsigned count;
    struct loaded_word {
        uint32_t statement, value;
        enum space space;
        uint64_t address;
    } latest[LOADS_REMEMBERED];
};

void roles_clear(struct load_roles *roles)
{
    g_clear_pointer(&roles->by_statement, g_hash_table_unref);
    roles->instructions_rehearsed = 0;
}

const struct load_role *roles_find(const struct load_roles *roles, uint32_t statement)
{
    return roles->by_statement ? g_hash_table_lookup(roles->by_statement, GUINT_TO_POINTER(statement)) : NULL;
}

struct load_role *roles_at(struct load_roles *roles, uint32_t statement)
{
    if (!roles->by_statement)
        roles->by_statement = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct load_role *role = g_hash_table_lookup(roles->by_statement, GUINT_TO_POINTER(statement));
    if (!role) {
        role = g_memdup2(&(struct load_role){.reread_by = NO_STATEMENT}, sizeof *role);
        g_hash_table_insert(roles->by_statement, GUINT_TO_POINTER(statement), role);
    }
    return role;
}

const struct load_role *roles_poll(const struct load_roles *roles, uint32_t statement)
{
    const struct load_role *role = roles_find(roles, statement);
    for (unsigned i = 0; i < MAX_PEELED_POLLS && role && !role->is_poll; i++)
        role = roles_find(roles, role->reread_by);
    return role && role->is_poll ? role : NULL;
}

enum ending {
    LEAVES,   /* It goes on to other work. */
    RETRIES,  /* It reads the same addresses lap after lap. */
    IS_STUCK, /* And nothing else changes either. */
};

static enum ending rehearse_poll(struct load_roles *roles, struct gpu *gpu, const struct gpu_wave *wave,
                                 uint32_t value, unsigned *refreshes, bool *is_repeated)
{
    struct rehearsal rehearsal = rehearsal_new(gpu, wave, value);
    enum ending ending = RETRIES;
    uint64_t addresses = 0, state = 0;
    for (unsigned lap = 0; lap < LAPS_WANTED && ending == RETRIES; lap++) {
        if (!rehearsal_lap(&rehearsal) || (lap > PEELED_LAPS && rehearsal.addresses != addresses))
            ending = LEAVES;
        uint64_t previous = state;
        addresses = rehearsal.addresses;
        state = rehearsal_hash(&rehearsal);
        if (ending == RETRIES && state == previous)
            ending = IS_STUCK;
    }
    *is_repeated |= ending == IS_STUCK && rehearsal.statement == wave->statement + 1;
    *refreshes &= ending == LEAVES ? UINT_MAX : rehearsal.invalidates;
    roles->instructions_rehearsed += rehearsal.instructions;
    rehearsal_clear(&rehearsal);
    return ending;
}

static uint32_t word_at(const struct gpu *gpu, const struct access_event *event, uint64_t address)
{
    uint32_t value = 0;
    size_t size = MIN(sizeof value, event->size);
    const struct flat_store *lds = &event->wave->group->lds;
    if (event->space == SPACE_GLOBAL)
        memory_read(gpu->hierarchy.memory, address, &value, size);
    else if (address + size <= lds->size)
        memcpy(&value, lds->bytes + address, size);
    return value;
}

/* A poll may fail many times before the read that shows what it waits for, but only new values can tell. */
static bool begin_trial(const struct load_roles *roles, struct load_role *role, uint32_t written,
                        uint32_t present)
{
    if (role->trials == MAX_TRIALS_PER_STATEMENT ||
        (role->trials > 0 && role->written == written && role->present == present))
        return false;
    if (roles->instructions_rehearsed > MAX_INSTRUCTIONS_REHEARSED) {
        role->is_untried = role->trials == 0;
        return false;
    }
    role->trials++;
    role->written = written;
    role->present = present;
    return true;
}

static void try_values(struct load_roles *roles, struct gpu *gpu, const struct access_event *read,
                       uint32_t written, uint32_t present)
{
    struct load_role *role = roles_at(roles, read->statement);
    if (role->is_poll || read->is_copy || !begin_trial(roles, role, written, present))
        return;
    const uint32_t values[] = {0, written, present, written - 1, present + 1, INT32_MAX};
    unsigned endings = 0, refreshes = UINT_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        endings |= 1 << rehearse_poll(roles, gpu, read->wave, values[i], &refreshes, &role->is_repeated);
    role->is_poll = endings != 1 << LEAVES && endings != 1 << RETRIES;
    role->refreshes = refreshes;
}

void roles_try_poll(void *role_observer, const struct access_event *read, uint32_t written)
{
    struct role_observer *self = role_observer;
    struct gpu *gpu = self->observer.gpu;
    try_values(self->roles, gpu, read, written, word_at(gpu, read, read->footprint->extents[0].start));
}

void roles_try_overtaken(struct load_roles *roles, struct gpu *gpu, const struct access_event *read)
{
    uint32_t present = word_at(gpu, read, read->footprint->extents[0].start);
    if (roles_at(roles, read->statement)->trials == 0)
        try_values(roles, gpu, read, present, present);
}

/* Whether the wave would come back to the word if its compare-and-swap failed. */
static bool would_retry(struct role_observer *self, const struct gpu_wave *wave, uint64_t expected)
{
    const uint64_t values[] = {expected + 1, expected - 1};
    bool retries = false;
    for (size_t i = 0; i < G_N_ELEMENTS(values) && !retries; i++) {
        struct rehearsal rehearsal = rehearsal_new(self->observer.gpu, wave, values[i]);
        while (rehearsal.polls < 2 && rehearsal_lap(&rehearsal))
            continue;
        retries = rehearsal.polls == 2;
        rehearsal_clear(&rehearsal);
    }
    return retries;
}

/* The wave's latest load of a word that the atomic updates, in `lane`; or NULL. */
static const struct loaded_word *latest_load_of(const struct access_event *atomic,
                                                const struct loaded_words *loaded, unsigned *lane)
{
    const struct access_part *part = &atomic->access->parts[0];
    for (unsigned age = 1; age <= MIN(loaded->count, LOADS_REMEMBERED); age++) {
        const struct loaded_word *word = &loaded->latest[(loaded->count - age) % LOADS_REMEMBERED];
        FOR_EACH_LANE(each, word->space == atomic->space ? part->lanes[atomic->space] : 0)
            if (part->address[each] == word->address) {
                *lane = each;
                return word;
            }
    }
    return NULL;
}

/* The guess is the wave's latest load of the word, if the compare-and-swap expects what that gave. */
static void find_guess(struct role_observer *self, const struct access_event *swap,
                       const struct loaded_words *loaded)
{
    unsigned lane;
    const struct loaded_word *word = latest_load_of(swap, loaded, &lane);
    if (!word)
        return;
    uint64_t expected = atomic_operands(swap->operation, swap->access, 0, lane).second;
    struct load_role *role = roles_at(self->roles, word->statement);
    role->is_guess =
        role->is_guess || ((uint32_t)expected == word->value && would_retry(self, swap->wave, expected));
}

static void find_peek(struct role_observer *self, const struct access_event *atomic,
                      const struct loaded_words *loaded)
{
    unsigned lane;
    const struct loaded_word *word = latest_load_of(atomic, loaded, &lane);
    if (word)
        roles_at(self->roles, word->statement)->is_peek = true;
}

static void access_issued(struct observer *observer, const struct access_event *event)
{
    struct role_observer *self = (struct role_observer *)observer;
    const struct access_form *form = &event->operation->access;
    struct loaded_words *loaded = event->wave->notes[observer->slot];
    const struct recent_load *last = wave_recent_load(event->wave, 0);
    if (form->returns && last && last->statement != event->statement && last->space == event->space &&
        last->address == event->footprint->extents[0].start)
        roles_at(self->roles, last->statement)->reread_by = event->statement;
    if (event->space == SPACE_SCRATCH || form->kind == ACCESS_LOAD)
        return;
    enum stem operation = event->operation->instruction->opcode->operation;
    if (operation == STEM_COMPARE_SWAP)
        find_guess(self, event, loaded);
    if (atomic_may_follow_peek(operation))
        find_peek(self, event, loaded);
    loaded->count = 0;
}

static void access_performed(struct observer *observer, const struct access_event *event)
{
    const struct access *access = event->access;
    struct loaded_words *loaded = event->wave->notes[observer->slot];
    if (event->space == SPACE_SCRATCH || event->operation->access.kind != ACCESS_LOAD)
        return;
    unsigned lane = access ? __builtin_ctzll(access_lanes_in(access, event->space)) : 0;
    uint64_t address = access ? access->parts[0].address[lane] : event->base;
    loaded->latest[loaded->count++ % LOADS_REMEMBERED] = (struct loaded_word){
        event->statement, access ? access->data.word[0][lane] : event->first_word, event->space, address};
}

static void barrier_signalled(struct observer *observer, struct gpu_wave *wave)
{
    ((struct loaded_words *)wave->notes[observer->slot])->count = 0;
}

struct role_observer *observe_roles(struct gpu *gpu, struct load_roles *roles)
{
    static const struct observer_hooks hooks = {.access_issued = access_issued,
                                                .access_performed = access_performed,
                                                .barrier_signalled = barrier_signalled};
    struct role_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    self->observer.wave_note_bytes = sizeof(struct loaded_words);
    self->roles = roles;
    return self;
}
