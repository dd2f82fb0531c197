#include "sim/run/races/intent/discards.h"

#include "sim/run/races/detector.h"
#include "sim/run/races/intent/trails.h"

/* The oldest of more than so many counts as used. */
enum { MAX_TRAILS = 256 };

/* A wave's note is a GArray of its trails, oldest first, or NULL. */
struct discard_observer {
    struct observer observer;
    struct discard_search *search;
};

static void note_unwanted(struct discard_search *search, void *key, const struct value_trail *trail)
{
    if (!g_hash_table_contains(search->unwanted, key))
        g_hash_table_insert(search->unwanted, key, g_new0(struct unwanted_words, 1));
    struct unwanted_words *unwanted = g_hash_table_lookup(search->unwanted, key);
    unwanted->lanes[trail->is_scalar ? 0 : trail->word] |=
        trail->is_scalar ? UINT64_C(1) << trail->word : trail->unused;
}

static void end_trail(struct discard_observer *self, const struct gpu_wave *wave, GArray *trails,
                      unsigned index)
{
    struct discard_search *search = self->search;
    struct value_trail trail = g_array_index(trails, struct value_trail, index);
    g_array_remove_index(trails, index);
    void *key = access_key(wave->number, trail.tick);
    if (search->is_second_pass) {
        if (trail.unused)
            note_unwanted(search, key, &trail);
        return;
    }
    search->has_found_one_in_question |= trail.unused != 0;
    bool has_other_words = false;
    for (unsigned i = index - (index > 0); i <= index && i < trails->len; i++)
        has_other_words |= g_array_index(trails, struct value_trail, i).tick == trail.tick;
    if (!has_other_words)
        g_hash_table_remove(search->in_question, key);
    self->observer.gpu->is_stopped |=
        search->has_found_one_in_question || g_hash_table_size(search->in_question) == 0;
}

static void issuing(struct observer *observer, struct gpu_wave *wave, const struct timed_instruction *decoded)
{
    GArray *trails = wave->notes[observer->slot];
    for (unsigned i = trails ? trails->len : 0; i-- > 0;)
        if (register_digests_meet(g_array_index(trails, struct value_trail, i).digest, decoded->digest) &&
            !trail_follow_operation(&g_array_index(trails, struct value_trail, i), decoded->operation,
                                    &wave->registers, trails))
            end_trail((struct discard_observer *)observer, wave, trails, i);
}

static bool footprint_has(const struct access_footprint *footprint, uint64_t address)
{
    for (unsigned i = 0; i < footprint->count; i++)
        if (address >= footprint->extents[i].start && address < footprint->extents[i].end)
            return true;
    return false;
}

static uint64_t lanes_at_places(const struct discard_search *search, const struct access_event *load)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < search->places->len; i++) {
        const struct contested_byte *place = &g_array_index(search->places, struct contested_byte, i);
        if (place->space != load->space || !footprint_has(load->footprint, place->address))
            continue;
        struct access access;
        access_describe(load->operation, &load->wave->registers, &access);
        for (const struct access_part *part = access.parts; part < access.parts + access.part_count; part++)
            FOR_EACH_LANE(lane, part->lanes[load->space])
                lanes |= (uint64_t)(place->address - part->address[lane] < access.size) << lane;
    }
    return lanes;
}

static void access_issued(struct observer *observer, const struct access_event *event)
{
    struct discard_observer *self = (struct discard_observer *)observer;
    struct gpu_wave *wave = event->wave;
    if (g_hash_table_contains(self->search->in_question, access_key(wave->number, event->tick)))
        roles_try_overtaken(self->search->roles, observer->gpu, event);
    else if (!self->search->is_second_pass)
        return;
    bool is_scalar = event->operation->access.scalar;
    uint64_t lanes = 0;
    if (g_hash_table_contains(self->search->statements, GUINT_TO_POINTER(event->statement)))
        lanes = is_scalar ? UINT64_MAX : wave_exec(&wave->registers);
    else if (!is_scalar && load_can_be_followed(event->operation->instruction))
        lanes = lanes_at_places(self->search, event);
    if (!lanes)
        return;
    if (!wave->notes[observer->slot])
        wave->notes[observer->slot] = g_array_new(FALSE, FALSE, sizeof(struct value_trail));
    GArray *trails = wave->notes[observer->slot];
    const struct load_role *role = roles_find(self->search->roles, event->statement);
    const struct operand *result = &event->operation->instruction->operands[0];
    for (unsigned i = 0; i < result->count; i++) {
        struct value_trail trail = trail_new(result->reg + i, lanes);
        trail.tick = event->tick;
        trail.word = i;
        trail.may_be_compared = role && role->is_peek && !roles_poll(self->search->roles, event->statement);
        g_array_append_val(trails, trail);
    }
    while (trails->len > MAX_TRAILS) {
        g_array_index(trails, struct value_trail, 0).unused = 0;
        end_trail(self, wave, trails, 0);
    }
}

static void wave_ended(struct observer *observer, struct gpu_wave *wave)
{
    struct discard_observer *self = (struct discard_observer *)observer;
    GArray *trails = wave->notes[observer->slot];
    while (trails && trails->len > 0) {
        struct value_trail *trail = &g_array_index(trails, struct value_trail, trails->len - 1);
        for (unsigned i = 0; self->search->keeps_last_values && i < trail->holder_count; i++)
            trail->unused &= ~trail->holders[i].lanes;
        end_trail(self, wave, trails, trails->len - 1);
    }
}

static void workgroup_removed(struct observer *observer, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group)
        if (wave->notes[observer->slot])
            g_array_unref(wave->notes[observer->slot]);
}

void observe_discards(struct gpu *gpu, struct discard_search *search)
{
    static const struct observer_hooks hooks = {.issuing = issuing,
                                                .access_issued = access_issued,
                                                .wave_ended = wave_ended,
                                                .workgroup_removed = workgroup_removed};
    struct discard_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    self->search = search;
    gpu->heeds_everything = true;
}
