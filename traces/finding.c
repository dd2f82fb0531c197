#include "traces/finding.h"

#include "base/sorted.h"
#include "traces/user_source.h"

enum { WINDOW_BEFORE = 3, WINDOW_AFTER = 1 };

/* An operand ends at the first separator outside brackets. */
static uint32_t operand_text_width(struct span text, const struct operand *operand)
{
    int depth = 0;
    size_t end = operand->column;
    for (; end < text.length; end++) {
        char letter = text.start[end];
        depth += (letter == '[' || letter == '(') - (letter == ']' || letter == ')');
        if (depth < 0 || (depth == 0 && strchr(", \t|", letter)))
            break;
    }
    return end - operand->column;
}

static char *window_around(const struct program *program, const struct function *function, uint32_t statement)
{
    GString *window = g_string_new(NULL);
    uint32_t base = program->statements[function->first].address;
    uint32_t first = statement - MIN(statement - function->first, WINDOW_BEFORE);
    for (uint32_t i = first; i < function->end && i <= statement + WINDOW_AFTER; i++) {
        g_autofree char *offset = g_strdup_printf("+0x%x", program->statements[i].address - base);
        g_string_append_printf(window, "%c %8s | %.*s\n", i == statement ? '>' : ' ', offset,
                               SPAN_ARGS(instruction_text(program->statements[i].instruction)));
    }
    return g_string_free(window, FALSE);
}

/* Names can be long, so a note shares those of its finding. `known` may be NULL. */
static char *name_of(const char *name, char *known)
{
    g_autofree char *printable = text_printable(span_of(name));
    return g_strcmp0(printable, known) == 0 ? g_ref_string_acquire(known) : g_ref_string_new(printable);
}

static void place_in_binary(struct place *place, const struct program *program, const struct place *main)
{
    const struct statement *statement = &program->statements[place->statement];
    const struct function *function = program_function_at(program, place->statement);
    place->file = name_of(program->path, main ? main->file : NULL);
    place->text = text_printable(instruction_text(statement->instruction));
    place->function = name_of(function->title, main ? main->function : NULL);
    place->address = statement->address;
    place->offset = program_offset_of(program, place->statement);
    if (!main)
        place->window = window_around(program, function, place->statement);
}

static void place_in_text(struct place *place, const struct program *program, const struct operand *operand)
{
    const struct statement *statement = &program->statements[place->statement];
    struct span written = instruction_text(statement->instruction);
    struct source_line line = program_source_line(program, statement->line);
    place->file = name_of(line.source->path, NULL);
    place->line = line.number;
    place->text = text_printable(line.text);

    const char *found = memmem(place->text, strlen(place->text), written.start, written.length);
    if (!found) {
        place->column = strspn(place->text, " \t") + 1;
        place->is_expansion = program->expanded;
        return;
    }
    place->column = found - place->text + 1;
    bool is_spelt = operand && !(operand->flags & OPERAND_HIDDEN);
    place->mark = place->column - 1 + (is_spelt ? operand->column : 0);
    place->mark_width = operand_text_width(written, is_spelt ? operand : &(struct operand){0});
}

static uint32_t kind_of(const struct opcode *opcode)
{
    bool is_plain = opcode->action == ACTION_COMPUTE &&
                    (opcode->unit == UNIT_VALU || opcode->unit == UNIT_SALU) &&
                    (opcode->stem < STEM_READLANE || opcode->stem > STEM_SWIZZLE);
    return (uint32_t)(uint8_t)opcode->stem << (is_plain ? 24 : 16) | opcode->action << 8 | opcode->unit;
}

void place_set_origin(struct place *place, const struct program *program, uint32_t statement)
{
    struct origin origin = user_origin(program, statement);
    if (!origin.line)
        return;
    g_autofree char *path = source_locate(origin.file, program->path);
    g_free(place->origin_file);
    place->origin_file = text_printable(span_of(path));
    place->origin_is_macro = origin.is_macro;
    place->origin_line = origin.line;
    place->origin_column = origin.column;
}

/* `main` is the place of the finding if this is a note's, and otherwise NULL. */
static struct place place_of(const struct program *program, uint32_t index, const struct operand *operand,
                             const struct place *main)
{
    const struct statement *statement = &program->statements[index];
    const struct opcode *opcode = statement->instruction->opcode;
    struct place place = {.instruction = text_printable(instruction_text(statement->instruction)),
                          .statement = index,
                          .kind = kind_of(opcode)};
    if (statement->line)
        place_in_text(&place, program, operand);
    else
        place_in_binary(&place, program, main);
    place_set_origin(&place, program, index);
    return place;
}

static void place_clear(struct place *place)
{
    g_clear_pointer(&place->file, g_ref_string_release);
    g_free(place->text);
    g_free(place->instruction);
    g_clear_pointer(&place->function, g_ref_string_release);
    g_free(place->window);
    g_free(place->origin_file);
}

G_GNUC_PRINTF(1, 0) static char *format_message(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    return text_printable(span_of(message));
}

struct finding *finding_new_empty(const struct rule *rule, const struct target *target)
{
    struct finding *finding = g_atomic_rc_box_new(struct finding);
    *finding = (struct finding){rule, rule->severity, .target = target,
                                .notes = g_array_new(FALSE, FALSE, sizeof(struct note))};
    return finding;
}

struct finding *finding_new(const struct rule *rule, const struct program *program, uint32_t statement,
                            const struct operand *operand, const char *format, ...)
{
    struct finding *finding = finding_new_empty(rule, program->target);
    finding->kernel = text_printable(span_of(program_function_at(program, statement)->title));
    finding->place = place_of(program, statement, operand, NULL);
    va_list arguments;
    va_start(arguments, format);
    finding->message = format_message(format, arguments);
    va_end(arguments);
    return finding;
}

void finding_add_note(struct finding *finding, const struct program *program, uint32_t statement,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct note note = {place_of(program, statement, NULL, &finding->place),
                        format_message(format, arguments)};
    va_end(arguments);
    g_array_append_val(finding->notes, note);
}

static struct place place_in_source(struct source_place source)
{
    return (struct place){name_of(source.file, NULL),
                          source.line,
                          source.column,
                          .text = g_strdup(""),
                          .instruction = g_strdup(""),
                          .origin_file = text_printable(span_of(source.file)),
                          source.line,
                          source.column,
                          .statement = NO_STATEMENT};
}

struct finding *finding_new_in_source(const struct rule *rule, const struct target *target,
                                      const char *kernel, struct source_place source, const char *format, ...)
{
    struct finding *finding = finding_new_empty(rule, target);
    finding->kernel = text_printable(span_of(kernel));
    finding->place = place_in_source(source);
    va_list arguments;
    va_start(arguments, format);
    finding->message = format_message(format, arguments);
    va_end(arguments);
    return finding;
}

void finding_add_note_in_source(struct finding *finding, struct source_place source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct note note = {place_in_source(source), format_message(format, arguments)};
    va_end(arguments);
    g_array_append_val(finding->notes, note);
}

static void finding_clear(void *memory)
{
    struct finding *finding = memory;
    for (unsigned i = 0; i < finding->notes->len; i++) {
        struct note *note = &g_array_index(finding->notes, struct note, i);
        place_clear(&note->place);
        g_free(note->message);
    }
    g_array_unref(finding->notes);
    place_clear(&finding->place);
    g_free(finding->kernel);
    g_free(finding->message);
    g_free(finding->mend);
    g_free(finding->subjects);
}

struct finding *finding_ref(struct finding *finding)
{
    return g_atomic_rc_box_acquire(finding);
}

void finding_free(struct finding *finding)
{
    g_atomic_rc_box_release_full(finding, finding_clear);
}

const struct place *finding_cause(const struct finding *finding)
{
    const struct place *first =
        finding->notes->len ? &g_array_index(finding->notes, struct note, 0).place : NULL;
    return first && (first->statement != finding->place.statement || first->statement == NO_STATEMENT) ? first
                                                                                                       : NULL;
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
}

static int compare_statements(const void *a, const void *b)
{
    uint32_t left = (*(struct finding *const *)a)->place.statement;
    uint32_t right = (*(struct finding *const *)b)->place.statement;
    return COMPARE(left, right);
}

void findings_sort(GPtrArray *findings)
{
    g_ptr_array_sort(findings, compare_statements);
}

unsigned findings_drop_if(GPtrArray *findings, bool (*drops)(struct finding *finding, void *context),
                          void *context)
{
    gsize count;
    g_autofree struct finding **all = (struct finding **)g_ptr_array_steal(findings, &count);
    for (gsize i = 0; i < count; i++)
        if (drops(all[i], context))
            finding_free(all[i]);
        else
            g_ptr_array_add(findings, all[i]);
    return count - findings->len;
}

unsigned findings_count(const GPtrArray *findings, enum severity severity)
{
    unsigned count = 0;
    for (unsigned i = 0; i < findings->len; i++)
        count += ((const struct finding *)findings->pdata[i])->severity == severity;
    return count;
}

const char *severity_name(enum severity severity)
{
    static const char *const names[] = {[SEVERITY_NOTE] = "note",
                                        [SEVERITY_UNDECIDED] = "note",
                                        [SEVERITY_WARNING] = "warning",
                                        [SEVERITY_ERROR] = "error"};
    return names[severity];
}
