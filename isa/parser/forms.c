#include "isa/parser/forms.h"

#include "base/suggest.h"
#include "isa/classify.h"

#include <stdlib.h>

/* Rows hold their text, as pointers would have to be relocated at every start. Both kinds start with the
 * name, which they are sorted by. `targets` has a bit for each entry of targets[]. */
struct mnemonic_row {
    char name[46];
    uint16_t notation;
    uint64_t targets;
};

struct alias_row {
    char name[44], meaning[44];
    uint64_t targets;
};

#include "isa/parser/opcode_table.inc"

static size_t first_row_from(const char *name, const void *rows, size_t count, size_t size)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (strcmp((const char *)rows + middle * size, name) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define FOR_ROWS_NAMED(index, rows, wanted)                                               \
    for (size_t index = first_row_from(wanted, rows, G_N_ELEMENTS(rows), sizeof *(rows)); \
         (index) < G_N_ELEMENTS(rows) && g_str_equal((rows)[index].name, wanted); (index)++)

static const struct mnemonic_row *find_row(const struct target *target, const char *name)
{
    FOR_ROWS_NAMED(i, mnemonic_rows, name)
    {
        if (mnemonic_rows[i].targets & target_bit(target))
            return &mnemonic_rows[i];
    }
    return NULL;
}

char *mnemonic_plain_name(struct span typed)
{
    static const char *const suffixes[] = {"_sdwa", "_dpp", "_e32", "_e64"};
    char *name = g_ascii_strdown(typed.start, MIN(typed.length, LONGEST_MNEMONIC));
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(name, suffixes[i]))
            name[strlen(name) - strlen(suffixes[i])] = '\0';
    return name;
}

uint64_t mnemonic_targets(const char *name, uint64_t *native)
{
    uint64_t by_alias = *native = 0;
    FOR_ROWS_NAMED(i, mnemonic_rows, name)
    {
        *native |= mnemonic_rows[i].targets;
    }
    FOR_ROWS_NAMED(i, alias_rows, name)
    {
        by_alias |= alias_rows[i].targets;
    }
    return *native | by_alias;
}

const char *mnemonic_resolve(const struct target *target, const char *name)
{
    g_assert(target_count == TABLE_TARGET_COUNT);
    const struct mnemonic_row *row = find_row(target, name);
    if (row)
        return row->name;
    FOR_ROWS_NAMED(i, alias_rows, name)
    {
        if (alias_rows[i].targets & target_bit(target))
            return alias_rows[i].meaning;
    }
    return NULL;
}

static const char *read_slot(const char *notation, struct form *form)
{
    static const char letters[] = "vsacom";
    g_assert(form->slot_count < MAX_SLOTS);
    struct slot *slot = &form->slots[form->slot_count++];
    slot->access = (*notation != '=' ? OPERAND_READ : 0) | (strchr("=+", *notation) ? OPERAND_WRITTEN : 0);
    for (notation += strspn(notation, "=+"); g_ascii_isalpha(*notation); notation++)
        slot->accepts |= 1 << (strchr(letters, *notation) - letters);
    form->mask_count += slot->accepts == ACCEPTS_MASK;
    char *end;
    slot->width = strtoul(notation, &end, 10);
    return end + (*end == ' ');
}

static const char *read_hidden(const char *notation, struct form *form, unsigned access)
{
    for (; g_ascii_isalpha(*notation); notation++) {
        unsigned reg = *notation == 'e'   ? REG_EXEC
                       : *notation == 'v' ? REG_VCC
                       : *notation == 's' ? REG_SCC
                                          : REG_M0;
        unsigned i = 0;
        while (i < form->hidden_count && form->hidden[i].reg != reg)
            i++;
        if (i == form->hidden_count) {
            unsigned wide = reg == REG_EXEC || reg == REG_VCC ? OPERAND_WAVE_WIDE : 0;
            form->hidden[form->hidden_count++] =
                (struct operand){.reg = reg, .count = 1, .flags = OPERAND_HIDDEN | wide};
        }
        form->hidden[i].flags |= access;
        form->hidden_scalar_access |= reg == REG_EXEC ? 0 : access;
    }
    return notation;
}

struct mnemonic *mnemonic_load(const struct target *target, const char *name, struct arena *arena)
{
    const char *notation = form_notations[find_row(target, name)->notation];
    struct mnemonic *mnemonic = ARENA_NEW(arena, struct mnemonic, 1);
    *mnemonic = (struct mnemonic){.opcode = opcode_classify(name), .form_count = 1};
    if (mnemonic->opcode.stem == STEM_SETREG && (target->features & TARGET_MODE_SETS_BANKS))
        mnemonic->opcode.traits |= OPCODE_SETS_ALL_BANKS;
    for (const char *at = notation; *at; at++)
        mnemonic->form_count += *at == '|';
    mnemonic->forms = ARENA_NEW(arena, struct form, mnemonic->form_count);
    for (unsigned i = 0; i < mnemonic->form_count; i++) {
        while (*notation != ';')
            notation = read_slot(notation, &mnemonic->forms[i]);
        notation = read_hidden(notation + 1, &mnemonic->forms[i], OPERAND_READ);
        notation = read_hidden(notation + 1, &mnemonic->forms[i], OPERAND_WRITTEN) + 1;
    }
    /* A sample that only warms the cache has no destination. */
    if (mnemonic->opcode.action == ACTION_SAMPLE && target->family >= FAMILY_GFX10_3)
        mnemonic->forms[0].slots[0].accepts |= ACCEPTS_OFF;
    return mnemonic;
}

char *mnemonic_complaint(const struct target *target, const char *name)
{
    for (unsigned i = target_count; i-- > 0;)
        if (mnemonic_resolve(&targets[i], name) && !target_is_generic(&targets[i]))
            return g_strdup_printf("'%s' is not an instruction of %s, though it is one of %s", name,
                                   target->name, targets[i].name);
    struct suggestion suggestion = suggestion_for(span_of(name));
    for (size_t i = 0; i < G_N_ELEMENTS(mnemonic_rows); i++)
        if (mnemonic_rows[i].targets & target_bit(target))
            suggestion_consider(&suggestion, span_of(mnemonic_rows[i].name));
    for (size_t i = 0; i < G_N_ELEMENTS(alias_rows); i++)
        if (alias_rows[i].targets & target_bit(target))
            suggestion_consider(&suggestion, span_of(alias_rows[i].name));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return g_strdup_printf("unknown instruction '%s'%s", name, hint);
}
