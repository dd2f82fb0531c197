#include "sim/litmus/c/emitter.h"

#include "sim/lower/text.h"

unsigned emitter_new_vgprs(struct emitter *emitter, unsigned count)
{
    /* On gfx1250 a pair starts at an even register. */
    if (count > 1 && emitter->lowering.generation == GENERATION_GFX125X)
        emitter->vgpr_end += emitter->vgpr_end % 2;
    if (count > VGPR_LIMIT - emitter->vgpr_end) {
        scanner_fail(emitter->scanner, (struct span){emitter->scanner->at, 0},
                     "this thread needs more than %d registers", VGPR_LIMIT);
        return FIRST_VGPR;
    }
    emitter->vgpr_end += count;
    return emitter->vgpr_end - count;
}

unsigned emitter_temporaries(struct emitter *emitter, unsigned count)
{
    unsigned i = 0;
    while (i < emitter->temporary_count &&
           (emitter->temporaries[i].is_in_use || emitter->temporaries[i].count != count))
        i++;
    if (i == emitter->temporary_count) {
        unsigned vgpr = emitter_new_vgprs(emitter, count);
        if (emitter->scanner->failed)
            return vgpr;
        emitter->temporaries[i].vgpr = vgpr;
        emitter->temporaries[emitter->temporary_count++].count = count;
    }
    emitter->temporaries[i].is_in_use = true;
    return emitter->temporaries[i].vgpr;
}

void emitter_release(struct emitter *emitter)
{
    for (unsigned i = 0; i < emitter->temporary_count; i++)
        emitter->temporaries[i].is_in_use = false;
}

static void emit_line(struct emitter *emitter, const char *line)
{
    g_string_append_c(g_string_append(g_string_append(emitter->code, "  "), line), '\n');
}

void emit(struct emitter *emitter, const char *format, ...)
{
    char line[128];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    emit_line(emitter, line);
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
    emit_line(emitter, lines[0]);
    note_wait(emitter, counter, wait.count[counter]);
}

struct value_text emit_use(struct emitter *emitter, struct c_value value)
{
    struct value_text spelling;
    int32_t constant = (int32_t)value.constant;
    g_assert(value.vgpr || !value.is_wide);
    await_result(emitter, value.vgpr);
    await_result(emitter, value.vgpr + value.is_wide);
    if (value.is_wide)
        g_snprintf(spelling.text, sizeof spelling.text, "v[%u:%u]", value.vgpr, value.vgpr + 1);
    else if (value.vgpr)
        stpcpy(stpcpy(spelling.text, "v"), digits_of(value.vgpr).text);
    else
        stpcpy(stpcpy(spelling.text, constant < 0 ? "-" : ""),
               digits_of(constant < 0 ? -(uint32_t)constant : (uint32_t)constant).text);
    return spelling;
}

void emit_move(struct emitter *emitter, struct c_value to, struct c_value value)
{
    for (unsigned half = 0; half <= to.is_wide && value.vgpr != to.vgpr; half++) {
        await_result(emitter, to.vgpr + half);
        emit(emitter, "v_mov_b32 v%u, %s", to.vgpr + half, emit_use(emitter, value_half(value, half)).text);
    }
}

struct c_value emit_in_vgprs(struct emitter *emitter, struct c_value value)
{
    struct c_value held = value.vgpr ? value : emitter_temporary(emitter, value.is_wide);
    emit_move(emitter, held, value);
    return held;
}

static void note_result(struct emitter *emitter, struct c_value result, enum counter counter)
{
    unsigned oldest = counter_limit(emitter->lowering.target, counter) - 1;
    for (unsigned i = FIRST_VGPR; i < emitter->vgpr_end; i++)
        if (emitter->pending.vgprs[i].counter == counter && emitter->pending.vgprs[i].age < oldest)
            emitter->pending.vgprs[i].age++;
    for (unsigned i = result.vgpr; i <= result.vgpr + result.is_wide; i++) {
        emitter->pending.vgprs[i].is_pending = true;
        emitter->pending.vgprs[i].counter = counter;
        emitter->pending.vgprs[i].age = 0;
    }
}

/* An access as the emitter sees it. A fence has no text. */
struct emitted_access {
    const char *text;
    struct c_value result;
    enum counter counter;
};

static void emit_replacement(struct emitter *emitter, const struct replacement *replacement,
                             const struct sequence *sequence, struct emitted_access access)
{
    unsigned index = replacement - (const struct replacement *)emitter->replacements->data;
    emitter->replaced |= UINT64_C(1) << index;
    for (unsigned i = 0; i < replacement->code->len; i++) {
        if (replacement->code->pdata[i]) {
            emit_line(emitter, replacement->code->pdata[i]);
            continue;
        }
        const struct sequence_step *step = sequence->steps;
        while (step->kind != SEQUENCE_ACCESS)
            step++;
        bool is_rescoped = replacement->scope != NOT_NAMED && access.counter != COUNTER_DS;
        const char *scope = is_rescoped ? strstr(step->text, " scope:") : NULL;
        emit(emitter, "%s%.*s%s%s", access.text, scope ? (int)(scope - step->text) : INT_MAX, step->text,
             is_rescoped ? " scope:" : "", is_rescoped ? scope_name(replacement->scope) : "");
        if (access.result.vgpr)
            note_result(emitter, access.result, access.counter);
    }
}

static void emit_sequence(struct emitter *emitter, struct sequence_query name,
                          const struct sequence *sequence, struct emitted_access access)
{
    name.spans_cus = emitter->lowering.spans_cus;
    const struct replacement *replacement = replacement_find(emitter->replacements, &name);
    if (replacement) {
        emit_replacement(emitter, replacement, sequence, access);
        return;
    }
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    sequence_lines(&emitter->lowering, sequence, access.text, lines);
    for (unsigned i = 0; i < lines->len; i++)
        emit_line(emitter, lines->pdata[i]);
    for (const struct sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        if (step->kind == SEQUENCE_ACCESS && access.result.vgpr)
            note_result(emitter, access.result, access.counter);
        for (enum counter counter = COUNTER_LOAD; counter <= COUNTER_DS; counter++)
            if (step->counters >> counter & 1)
                note_wait(emitter, counter, 0);
    }
}

static void add_mark(struct emitter *emitter, struct source_mark mark)
{
    mark.offset = emitter->position - emitter->scanner->text.start;
    g_array_append_val(emitter->marks, mark);
}

void emit_access(struct emitter *emitter, const struct source_access *access, const char *text,
                 struct c_value result)
{
    if (emitter->marks) {
        emit(emitter, "%s%s", text,
             access->kind >= LOWER_RMW && result.vgpr && access->spaces != ADDRESS_SPACE_LDS
                 ? memory_systems[emitter->lowering.generation].spelling.returning
                 : "");
        add_mark(emitter,
                 (struct source_mark){{access->ordering, access->scope, access->spaces, access->is_one_as},
                                      access->failure_ordering});
        return;
    }
    struct sequence sequence = lower_access(&emitter->lowering, access);
    struct sequence_query name = {access->kind,       access_ordering(access), NOT_NAMED,
                                  access->scope,      access->spaces,          .is_one_as = access->is_one_as,
                                  access->is_volatile};
    emit_sequence(emitter, name, &sequence,
                  (struct emitted_access){text, result,
                                          access->spaces == ADDRESS_SPACE_LDS ? COUNTER_DS : COUNTER_LOAD});
}

void emit_fence(struct emitter *emitter, struct fence fence)
{
    if (emitter->marks) {
        emit_line(emitter, "s_wait_idle");
        add_mark(emitter, (struct source_mark){fence});
    } else if (fence.spaces && fence.ordering > ORDERING_MONOTONIC) {
        struct sequence sequence = lower_fence(&emitter->lowering, fence);
        emit_sequence(
            emitter,
            (struct sequence_query){OPERATION_FENCE, fence.ordering, NOT_NAMED, fence.scope, fence.spaces},
            &sequence, (struct emitted_access){0});
    }
}

/* ROCm's device library makes both fences seq_cst when they are for both address spaces. */
void emit_barrier(struct emitter *emitter, struct fence fence)
{
    bool is_full = fence.spaces == ADDRESS_SPACES_ATOMIC && !emitter->marks;
    emit_fence(emitter,
               (struct fence){is_full ? ORDERING_SEQ_CST : ORDERING_RELEASE, fence.scope, fence.spaces});
    emit_line(emitter, "s_barrier_signal -1");
    emit_line(emitter, "s_barrier_wait -1");
    for (unsigned half = 0; half < 2 && emitter->marks; half++)
        add_mark(emitter, (struct source_mark){fence});
    emit_fence(emitter,
               (struct fence){is_full ? ORDERING_SEQ_CST : ORDERING_ACQUIRE, fence.scope, fence.spaces});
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

struct forward_label emit_else(struct emitter *emitter, const struct forward_label *otherwise)
{
    struct forward_label end = emit_forward_branch(emitter, "s_branch");
    emitter->pending = otherwise->pending;
    emit_forward_label(emitter, otherwise);
    return end;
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
