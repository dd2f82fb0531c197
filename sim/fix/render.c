#include "sim/fix/render.h"

#include "isa/parser/cursor.h"
#include "sim/fix/revision.h"

enum { PC_ARITHMETIC_REACH = 8, NEIGHBOURING_WAITS = 16, HOLD_COUNT_BIT = 1 << 7 };

struct renderer {
    const struct plan *plan;
    struct edits *edits;
    GHashTable *tightened; /* The struct wait that each of the program's own is to become, by statement. */
    uint32_t last_clause;  /* That was shortened. */
    uint32_t last_getpc, added_since_getpc;
    bool is_sound;
};

static const struct instruction *instruction_at(const struct plan *plan, uint32_t statement)
{
    return plan->program->statements[statement].instruction;
}

static uint32_t line_of(const struct plan *plan, uint32_t statement)
{
    return plan->program->statements[statement].line;
}

/* The statement's line from its first word that is not a label, up to any comment. */
static struct span code_of(const struct plan *plan, uint32_t statement)
{
    struct span line = program_source_line(plan->program, line_of(plan, statement)).text;
    struct span text = instruction_text(instruction_at(plan, statement));
    const char *closes = span_find(line, "*/");
    bool starts_in_comment = closes && !memmem(line.start, closes - line.start, "/*", 2) &&
                             memmem(closes, span_end(line) - closes, text.start, text.length);
    struct cursor cursor = {starts_in_comment ? closes + 2 : line.start, span_end(line), NULL};
    const char *start;
    do {
        cursor_peek(&cursor);
        start = cursor.at;
    } while (cursor_name(&cursor).length && cursor_accept(&cursor, ':'));
    const char *end = start;
    while (end < span_end(line) && *end != ';' &&
           !(*end == '/' && end + 1 < span_end(line) && strchr("/*", end[1])))
        end++;
    return span_trim(span_between(start, end));
}

static bool start_with_one_word(struct span a, struct span b)
{
    size_t length = cursor_name(&(struct cursor){a.start, span_end(a), NULL}).length;
    return length == cursor_name(&(struct cursor){b.start, span_end(b), NULL}).length &&
           g_ascii_strncasecmp(a.start, b.start, length) == 0;
}

/* Whether the line spells this one instruction out itself. */
static bool is_rewritable(const struct plan *plan, uint32_t statement)
{
    if (!plan->is_editable_before[statement] || !plan->is_editable_after[statement])
        return false;
    struct span code = code_of(plan, statement), text = instruction_text(instruction_at(plan, statement));
    return plan->program->expanded ? start_with_one_word(code, text) : span_equal(code, text);
}

/* The digits, with any sign and radix, that end the statement's code. */
static struct span trailing_number(struct span code)
{
    const char *start = span_end(code);
    while (start > code.start && is_name_letter(start[-1]))
        start--;
    if (start == span_end(code) || !g_ascii_isdigit(*start))
        return (struct span){0};
    return span_between(start - (start > code.start && start[-1] == '-'), span_end(code));
}

struct span numeric_offset_of(const struct plan *plan, uint32_t statement)
{
    if (!plan->program->expanded || !is_rewritable(plan, statement))
        return (struct span){0};
    struct span code = code_of(plan, statement), number = trailing_number(code);
    bool is_label =
        number.length && !memchr(number.start, 'x', number.length) && !g_ascii_isdigit(span_end(number)[-1]);
    struct span before = span_trim(span_between(code.start, number.length ? number.start : code.start));
    bool stands_alone =
        before.length && (is_name_letter(span_end(before)[-1]) || span_end(before)[-1] == ',');
    return stands_alone && !is_label ? number : (struct span){0};
}

/* A count that is written with a symbol may be lower where the file is assembled with other definitions. */
static bool has_plain_counts(struct span code)
{
    struct cursor cursor = {code.start, span_end(code), NULL};
    for (cursor_name(&cursor); cursor.at < cursor.end;) {
        bool is_number = g_ascii_isdigit(cursor_peek(&cursor));
        struct span word = cursor_name(&cursor);
        if (word.length && !is_number && !span_is(word, "null") && cursor_peek(&cursor) != '(')
            return false;
        cursor.at += !word.length && cursor.at < cursor.end;
    }
    return true;
}

/* Whether one instruction can do the wait, keeping all that the old one did. */
static bool fits_one_instruction(const struct target *target, const struct instruction *old,
                                 const struct wait *wait)
{
    g_auto(GStrv) lines = wait_instructions(target, wait);
    bool is_for_alu = wait_counters(wait) >> COUNTER_VA_VDST;
    return g_strv_length(lines) == 1 && old->explicit_count > 0 &&
           !(is_for_alu && !(old->operands[0].integer & HOLD_COUNT_BIT));
}

/* The program's own waits directly beside a place, on the same path, nearest first. */
static unsigned neighbouring_waits(const struct plan *plan, uint32_t statement, bool after, uint32_t *waits)
{
    unsigned count = 0;
    for (uint32_t i = statement, steps = 0; steps < NEIGHBOURING_WAITS; steps++) {
        uint32_t next = after ? i + 1 : i - 1;
        if (next >= plan->program->statement_count ||
            block_of(plan->blocks, i) != block_of(plan->blocks, next))
            break;
        const struct opcode *opcode = instruction_at(plan, next)->opcode;
        if (opcode->action == ACTION_WAIT)
            waits[count++] = next;
        else if (after || opcode->stem != STEM_DELAY_ALU)
            break;
        i = next;
    }
    return count;
}

/* Moves into the neighbouring waits whatever they can do, and leaves the rest in `needed`. */
static void absorb(struct renderer *renderer, uint32_t statement, bool after, struct wait *needed)
{
    const struct plan *plan = renderer->plan;
    const struct target *target = plan->program->target;
    uint32_t waits[NEIGHBOURING_WAITS];
    unsigned count = neighbouring_waits(plan, statement, after, waits);
    /* First those that wait on the counter already. */
    for (unsigned i = 0; i < 2 * count; i++) {
        uint32_t index = waits[i % count];
        const struct wait *earlier = g_hash_table_lookup(renderer->tightened, GUINT_TO_POINTER(index));
        struct wait given = earlier ? *earlier : wait_decode(target, instruction_at(plan, index));
        for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
            if (needed->count[counter] == WAIT_NONE || (i < count && given.count[counter] == WAIT_NONE))
                continue;
            struct wait both = given;
            wait_tighten(&both, counter, needed->count[counter]);
            if (both.count[counter] != given.count[counter]) {
                if (!is_rewritable(plan, index) || !has_plain_counts(code_of(plan, index)) ||
                    !fits_one_instruction(target, instruction_at(plan, index), &both))
                    continue;
                given = both;
                g_hash_table_insert(renderer->tightened, GUINT_TO_POINTER(index),
                                    g_memdup2(&given, sizeof given));
            }
            needed->count[counter] = WAIT_NONE;
        }
    }
}

/* Ends the clause before `statement`. One instruction is not a clause, and the no-op keeps the code's size.
 */
static void shorten_clause(struct renderer *renderer, uint32_t statement)
{
    const struct plan *plan = renderer->plan;
    uint32_t clause = statement < plan->program->statement_count ? plan->clause_of[statement] : NO_STATEMENT;
    if (clause == NO_STATEMENT || clause == renderer->last_clause)
        return;
    renderer->last_clause = clause;
    renderer->is_sound &= is_rewritable(plan, clause);
    unsigned members = 0;
    for (uint32_t i = clause + 1; i < statement; i++)
        members += instruction_at(plan, i)->size > 0;
    g_autofree char *text = members > 1 ? g_strdup_printf("s_clause 0x%x", members - 1) : g_strdup("s_nop 0");
    if (renderer->is_sound)
        edits_replace(renderer->edits, line_of(plan, clause), code_of(plan, clause), text);
}

static void render_addition(struct renderer *renderer, uint32_t statement, bool after,
                            const struct addition *addition)
{
    const struct plan *plan = renderer->plan;
    struct wait needed = addition->wait;
    if (!wait_counters(&needed) && !addition->code && !addition->slots)
        return;
    absorb(renderer, statement, after, &needed);
    g_autofree char *waits = wait_code(plan->program->target, &needed);
    g_autoptr(GString) lines = g_string_new(waits);
    const char *more[] = {addition->code, addition->slots};
    for (size_t i = 0; i < G_N_ELEMENTS(more); i++)
        if (more[i])
            g_string_append_printf(lines, "%s%s", lines->len ? "\n" : "", more[i]);
    const char *code = lines->str;
    if (!*code)
        return;
    unsigned before = renderer->edits->inserted;
    if (after)
        edits_insert_after(renderer->edits, line_of(plan, statement), code);
    else
        edits_insert_before(renderer->edits, line_of(plan, statement), code_of(plan, statement).start, code);
    renderer->added_since_getpc += CODE_WORD * (renderer->edits->inserted - before);
    shorten_clause(renderer, statement + after);
}

/* In `symbol@rel32@lo+4`, the 4 is the distance from the s_getpc, which grows with what is put between them.
 */
static void keep_pc_relative(struct renderer *renderer, uint32_t statement)
{
    const struct plan *plan = renderer->plan;
    if (instruction_at(plan, statement)->opcode->action == ACTION_GET_PC) {
        renderer->last_getpc = statement;
        renderer->added_since_getpc = 0;
    }
    if (!renderer->added_since_getpc || renderer->last_getpc == NO_STATEMENT ||
        statement - renderer->last_getpc > PC_ARITHMETIC_REACH || !plan->is_editable_before[statement])
        return;
    struct span code = code_of(plan, statement), number = trailing_number(code);
    if (!span_find(code, "@rel") && !span_find(code, "@gotpcrel"))
        return;
    g_autofree char *digits = g_strndup(number.start, number.length);
    bool has_addend = number.length && number.start[-1] == '+';
    g_autofree char *text =
        g_strdup_printf("%s%" G_GUINT64_FORMAT, has_addend ? "" : "+",
                        (has_addend ? g_ascii_strtoull(digits, NULL, 0) : 0) + renderer->added_since_getpc);
    edits_replace(renderer->edits, line_of(plan, statement),
                  has_addend ? number : (struct span){span_end(code)}, text);
}

static void rewrite_wait(void *statement, void *wait, void *context)
{
    struct renderer *renderer = context;
    g_autofree char *code = wait_code(renderer->plan->program->target, wait);
    edits_replace(renderer->edits, line_of(renderer->plan, GPOINTER_TO_UINT(statement)),
                  code_of(renderer->plan, GPOINTER_TO_UINT(statement)), code);
}

bool plan_render(const struct plan *plan, struct edits *edits)
{
    g_autoptr(GHashTable) tightened = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct renderer renderer = {plan, edits, tightened, NO_STATEMENT, NO_STATEMENT, .is_sound = true};
    for (uint32_t i = 0; i < plan->program->statement_count; i++) {
        const struct plan_entry *entry = plan->entries[i];
        if (entry)
            render_addition(&renderer, i, false, &entry->before);
        keep_pc_relative(&renderer, i);
        if (entry)
            render_addition(&renderer, i, true, &entry->after);
        if (entry && entry->has_offset) {
            struct span old = numeric_offset_of(plan, i);
            bool is_hex = entry->offset >= 0 && memchr(old.start, 'x', old.length);
            g_autofree char *number = g_strdup_printf(is_hex ? "0x%x" : "%d", entry->offset);
            edits_replace(edits, line_of(plan, i), old, number);
        }
    }
    g_hash_table_foreach(tightened, rewrite_wait, &renderer);
    return renderer.is_sound;
}
