#include "sim/run/callers.h"

#include "traces/user_source.h"

enum { MOST_CALLERS = 4 };

struct caller_list {
    uint32_t calls[MOST_CALLERS];
    unsigned count;
};

struct caller_observer {
    struct observer observer;
    GHashTable *wanted; /* From a statement to its struct caller_list. */
};

/* A wave's note is 1 + its latest call from the user's own code. */
static void issuing(struct observer *observer, struct gpu_wave *wave, const struct timed_instruction *decoded)
{
    uint32_t *latest = wave->notes[observer->slot];
    enum action action = decoded_opcode(decoded)->action;
    if (action_is_call(action) && statement_is_users_own(wave->code->program, wave->statement))
        *latest = wave->statement + 1;
    struct caller_list *list =
        g_hash_table_lookup(((struct caller_observer *)observer)->wanted, GUINT_TO_POINTER(wave->statement));
    bool is_new = list && *latest && list->count < MOST_CALLERS;
    for (unsigned i = 0; is_new && i < list->count; i++)
        is_new = list->calls[i] != *latest - 1;
    if (is_new)
        list->calls[list->count++] = *latest - 1;
}

static void attach(struct gpu *gpu, void *wanted)
{
    struct caller_observer *self =
        gpu_add_observer(gpu, sizeof *self, &(struct observer_hooks){.issuing = issuing});
    self->observer.wave_note_bytes = sizeof(uint32_t);
    self->wanted = wanted;
    gpu->heeds_everything = true;
}

static void name_callers(struct finding *finding, const struct program *program, GHashTable *wanted)
{
    bool has_listed = false;
    for (unsigned i = 0, count = finding->notes->len; i <= count; i++) {
        void *statement = GUINT_TO_POINTER(finding_place_at(finding, i)->statement);
        const struct caller_list *list = g_hash_table_lookup(wanted, statement);
        if (list && list->count == 1)
            place_set_origin(finding_place_at(finding, i), program, list->calls[0]);
        for (unsigned k = 0; list && list->count > 1 && !has_listed && k < list->count; k++)
            finding_add_note(finding, program, list->calls[k], "this is one of the calls that lead to %s",
                             program_function_at(program, GPOINTER_TO_UINT(statement))->title);
        has_listed |= list && list->count > 1;
    }
}

void findings_name_callers(const struct run_log *log, const struct function *kernel,
                           struct simulation *simulation)
{
    if (log->findings->len == 0)
        return;
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (unsigned i = 0; i < log->findings->len; i++) {
        struct finding *finding = log->findings->pdata[i];
        for (unsigned k = 0; k <= finding->notes->len; k++) {
            const struct place *place = finding_place_at(finding, k);
            if (place->statement != NO_STATEMENT && place_has_source(place) &&
                source_is_installed(place->origin_file) &&
                program_function_at(log->program, place->statement) != kernel)
                g_hash_table_insert(wanted, GUINT_TO_POINTER(place->statement),
                                    g_new0(struct caller_list, 1));
        }
    }
    if (g_hash_table_size(wanted))
        simulation_replay(simulation, attach, wanted);
    for (unsigned i = 0; i < log->findings->len; i++)
        name_callers(log->findings->pdata[i], log->program, wanted);
}
