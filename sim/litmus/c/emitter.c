#include "sim/litmus/c/emitter.h"

#include "sim/lower/text.h"

unsigned emitter_new_vgpr(struct emitter *emitter)
{
    if (emitter->vgpr_end < VGPR_LIMIT)
        return emitter->vgpr_end++;
    scanner_fail(emitter->scanner, (struct span){emitter->scanner->at, 0},
                 "this thread needs more than %d registers", VGPR_LIMIT);
    return FIRST_VGPR;
}

unsigned emitter_temporary(struct emitter *emitter)
{
    if (emitter->scanner->failed)
        return FIRST_VGPR;
    if (emitter->temporaries_in_use == emitter->temporary_count)
        emitter->temporaries[emitter->temporary_count++] = emitter_new_vgpr(emitter);
    return emitter->temporaries[emitter->temporaries_in_use++];
}

void emit(struct emitter *emitter, const char *format, ...)
{
    char line[128];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    g_string_append_c(g_string_append(g_string_append(emitter->code, "  "), line), '\n');
}

static void note_wait(struct emitter *emitter, enum counter counter, unsigned count)
{
    for (unsigned i = FIRST_VGPR; i < emitter->vgpr_end; i++)
        if (emitter->pending.vgprs[i].counter == counter && emitter->pending.vgprs[i].age >= count)
            emitter->pending.vgprs[i].is_pending = false;
}

static void await_result(struct emitter *emitter, unsigned vgpr)
{
    if (!emitter->pending.vgprs[vgpr].is_pending)
        return;
    enum counter counter = emitter->pending.vgprs[vgpr].counter;
    struct wait wait = wait_none();
    wait_tighten(&wait, counter, emitter->pending.vgprs[vgpr].age);
    g_auto(GStrv) lines = wait_instructions(emitter->lowering.target, &wait);
    emit(emitter, "%s", lines[0]);
    note_wait(emitter, counter, wait.count[counter]);
}

struct value_text emit_use(struct emitter *emitter, struct c_value value)
{
    struct value_text spelling;
    await_result(emitter, value.vgpr);
    g_snprintf(spelling.text, sizeof spelling.text, "%s%d", value.vgpr ? "v" : "",
               value.vgpr ? (int)value.vgpr : value.constant);
    return spelling;
}

void emit_move(struct emitter *emitter, unsigned vgpr, struct c_value value)
{
    if (value.vgpr == vgpr)
        return;
    await_result(emitter, vgpr);
    emit(emitter, "v_mov_b32 v%u, %s", vgpr, emit_use(emitter, value).text);
}

unsigned emit_in_vgpr(struct emitter *emitter, struct c_value value)
{
    unsigned vgpr = value.vgpr ? value.vgpr : emitter_temporary(emitter);
    emit_move(emitter, vgpr, value);
    await_result(emitter, vgpr);
    return vgpr;
}

static void note_result(struct emitter *emitter, unsigned vgpr, enum counter counter)
{
    unsigned oldest = counter_limit(emitter->lowering.target, counter) - 1;
    for (unsigned i = FIRST_VGPR; i < emitter->vgpr_end; i++)
        if (emitter->pending.vgprs[i].counter == counter && emitter->pending.vgprs[i].age < oldest)
            emitter->pending.vgprs[i].age++;
    emitter->pending.vgprs[vgpr].is_pending = true;
    emitter->pending.vgprs[vgpr].counter = counter;
    emitter->pending.vgprs[vgpr].age = 0;
}

static void emit_sequence(struct emitter *emitter, const struct sequence *sequence, const char *access,
                          unsigned result, enum counter result_counter)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    sequence_lines(&emitter->lowering, sequence, access, lines);
    for (unsigned i = 0; i < lines->len; i++)
        g_string_append_c(g_string_append(g_string_append(emitter->code, "  "), lines->pdata[i]), '\n');
    for (const struct sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        if (step->kind == SEQUENCE_ACCESS && result)
            note_result(emitter, result, result_counter);
        for (enum counter counter = COUNTER_LOAD; counter <= COUNTER_DS; counter++)
            if (step->counters >> counter & 1)
                note_wait(emitter, counter, 0);
    }
}

void emit_access(struct emitter *emitter, const struct source_access *access, const char *text,
                 unsigned result)
{
    await_result(emitter, result);
    struct sequence sequence = lower_access(&emitter->lowering, access);
    emit_sequence(emitter, &sequence, text, result,
                  access->spaces == ADDRESS_SPACE_LDS ? COUNTER_DS : COUNTER_LOAD);
}

void emit_fence(struct emitter *emitter, struct fence fence)
{
    struct sequence sequence = lower_fence(&emitter->lowering, fence);
    emit_sequence(emitter, &sequence, NULL, 0, COUNTER_LOAD);
}

struct forward_label emit_forward_branch(struct emitter *emitter, const char *mnemonic)
{
    emit(emitter, "%s .L%u", mnemonic, emitter->label_count);
    return (struct forward_label){emitter->label_count++, emitter->pending};
}

void emit_forward_label(struct emitter *emitter, const struct forward_label *label)
{
    for (unsigned i = FIRST_VGPR; i < emitter->vgpr_end; i++) {
        if (!label->pending.vgprs[i].is_pending)
            continue;
        if (emitter->pending.vgprs[i].counter != label->pending.vgprs[i].counter)
            await_result(emitter, i);
        if (!emitter->pending.vgprs[i].is_pending ||
            emitter->pending.vgprs[i].age > label->pending.vgprs[i].age)
            emitter->pending.vgprs[i] = label->pending.vgprs[i];
    }
    g_string_append_printf(emitter->code, ".L%u:\n", label->number);
}

static void await_all_results(struct emitter *emitter)
{
    for (unsigned i = emitter->vgpr_end; i-- > FIRST_VGPR;)
        await_result(emitter, i);
}

void emit_loop_label(struct emitter *emitter, unsigned number)
{
    await_all_results(emitter);
    g_string_append_printf(emitter->code, ".L%u:\n", number);
}

void emit_loop_branch(struct emitter *emitter, const char *mnemonic, unsigned number)
{
    await_all_results(emitter);
    emit(emitter, "%s .L%u", mnemonic, number);
}
