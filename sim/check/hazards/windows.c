#include "sim/check/hazards/windows.h"

#include "isa/vgpr_banks.h"

void windows_clear(void *list)
{
    g_free(((struct window_list *)list)->all);
}

static void reserve(struct window_list *list, uint32_t count)
{
    if (count > list->capacity) {
        list->capacity = MAX(count, 2 * list->capacity);
        list->all = g_renew(struct open_window, list->all, list->capacity);
    }
}

void windows_copy(void *to_list, const void *from_list)
{
    struct window_list *to = to_list;
    const struct window_list *from = from_list;
    reserve(to, from->count);
    if (from->count)
        memcpy(to->all, from->all, from->count * sizeof *to->all);
    to->count = from->count;
    to->matrix_busy = from->matrix_busy;
    to->banks = from->banks;
}

/* Whether the two ask the same of whatever follows. */
static bool windows_are_alike(const struct open_window *a, const struct open_window *b)
{
    const struct operand_role *one = &a->role->role, *other = &b->role->role;
    return a->range.first == b->range.first && a->range.end == b->range.end &&
           a->role->opens == b->role->opens && a->passes.most == b->passes.most &&
           a->passes.least == b->passes.least &&
           (!one->half || !other->half || one->half->opcode == other->half->opcode);
}

/* The window that is like this one, or else a new and closed one. So the list is as long as the operands
 * differ. */
static struct open_window *place_for(struct window_list *list, const struct open_window *window)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (windows_are_alike(&list->all[i], window))
            return &list->all[i];
    reserve(list, list->count + 1);
    list->all[list->count] = *window;
    list->all[list->count].left = (slot_counts){0};
    return &list->all[list->count++];
}

static bool is_any(slot_counts counts)
{
    return (uint64_t)counts != 0;
}

bool windows_join(G_GNUC_UNUSED void *context, void *into_list, const void *from_list,
                  G_GNUC_UNUSED bool goes_back)
{
    struct window_list *into = into_list;
    const struct window_list *from = from_list;
    bool changed = from->matrix_busy < into->matrix_busy;
    into->matrix_busy = MIN(into->matrix_busy, from->matrix_busy);
    for (uint32_t i = 0; i < from->count; i++) {
        const struct open_window *other = &from->all[i];
        struct open_window *kept = place_for(into, other);
        slot_counts wider = (slot_counts)(other->left > kept->left);
        changed |= is_any(wider) || other->stalled < kept->stalled;
        kept->statement = is_any(wider) ? other->statement : kept->statement;
        kept->role = is_any(wider) ? other->role : kept->role;
        kept->left = slots_most(kept->left, other->left);
        kept->stalled = MIN(kept->stalled, other->stalled);
    }
    return changed;
}

struct half_range range_in_bank(const struct operand_role *role, unsigned banks)
{
    if (!banks || !role->operand)
        return role->range;
    unsigned shift = 2 * (banked_register(role->half, role->operand, banks) - role->operand->reg);
    return (struct half_range){role->range.first + shift, role->range.end + shift};
}

void windows_pass(struct window_list *list, slot_counts slots)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        slot_counts left = list->all[i].left;
        left = (left - slots) & (slot_counts)(left > slots);
        if (!is_any(left))
            continue;
        if (kept < i)
            list->all[kept] = list->all[i];
        list->all[kept++].left = left;
    }
    list->count = kept;
    list->matrix_busy -= MIN(list->matrix_busy, slots[SLOT_ANY]);
}

void windows_stall(struct window_list *list, unsigned slots)
{
    for (uint32_t i = 0; i < list->count; i++)
        list->all[i].stalled = MIN(list->all[i].stalled + slots, LONGER_THAN_ANY);
}

static void settle(struct open_window *window, const struct operand_role *role)
{
    struct half_range *range = &window->range, used = role->range;
    if (!(role->parts & (PART(VECTOR_RESULT) | PART(SCALAR_RESULT))))
        window->stalled = LONGER_THAN_ANY;
    else if (used.first <= range->first && used.end >= range->end)
        window->left = (slot_counts){0};
    else if (used.first <= range->first)
        range->first = used.end;
    else if (used.end >= range->end)
        range->end = used.first;
}

void windows_settle(struct window_list *list, const struct hazard_profile *profile)
{
    for (const struct wait_role *role = profile->roles; role < profile->roles + profile->role_count; role++)
        for (uint32_t i = 0; i < list->count && role->settles; i++)
            if (ranges_overlap(list->all[i].range, role->role.range) &&
                (list->all[i].role->role.parts & (PART(VECTOR_RESULT) | PART(SCALAR_RESULT))))
                settle(&list->all[i], &role->role);
}

static struct open_window window_opened_by(const struct wait_role *role, const struct hazard_profile *profile,
                                           uint32_t statement, unsigned banks)
{
    return (struct open_window){role->window, role, statement, range_in_bank(&role->role, banks),
                                profile->passes};
}

void windows_open(struct window_list *list, const struct hazard_profile *profile, uint64_t rows,
                  uint32_t statement)
{
    for (const struct wait_role *role = profile->roles; role < profile->roles + profile->role_count; role++)
        if ((role->opens & rows) && is_any(role->window)) {
            struct open_window window = window_opened_by(role, profile, statement, list->banks);
            *place_for(list, &window) = window;
        }
}
