#include "isa/input.h"

#include "isa/binary/code_object.h"
#include "isa/binary/container.h"
#include "isa/input/text_bundle.h"
#include "isa/listing/aco_listing.h"
#include "isa/listing/objdump_listing.h"
#include "isa/macros/expansion.h"

enum { LINE_LIMIT = 40 * 1000 * 1000, HEAD_SIZE = 256 };

struct delivery {
    program_visitor visit;
    void *context;
    unsigned count;
};

/* With no descriptor, and nothing in the code, to show the wave size, the user's word stands. */
static void assume_wave_size(const struct reading *reading, struct program *program)
{
    for (unsigned i = 0; i < program->functions->len; i++)
        if (program_function(program, i)->has_descriptor)
            return;
    for (unsigned i = 0; i < program->functions->len; i++) {
        struct function *function = &g_array_index(program->functions, struct function, i);
        bool is_shown = false;
        for (uint32_t at = function->first; at < function->end && !is_shown; at++)
            is_shown = program->statements[at].instruction->mask_width;
        function->wave64 |= !is_shown && reading_assumes_wave64(reading, program->target);
    }
}

/* Returns whether to go on. A container may well hold a code object that has only variables. */
static bool deliver(const struct reading *reading, struct delivery *delivery, struct program *program)
{
    if (!program || program->statement_count == 0) {
        program_free(program);
        return true;
    }
    if (reading->options->wave64)
        assume_wave_size(reading, program);
    delivery->count++;
    return delivery->visit(program, delivery->context);
}

static bool take_code_object(const struct reading *reading, struct span bytes, void *delivery)
{
    return deliver(reading, delivery, code_object_read(reading, bytes));
}

static struct program *read_assembly(const struct reading *reading, GBytes *text, struct span part,
                                     const struct target *target)
{
    const struct input_options *options = reading->options;
    struct assembly assembly = {
        reading->path, text, part, target, options->definitions, options->definition_count};
    struct needs_assembler needs;
    struct program *program = assembly_read(&assembly, &needs, reading->problems);
    if (program && reading->member)
        program->member = arena_string(&program->arena, reading->member, strlen(reading->member));
    return needs.what ? expansion_read(reading, &assembly) : program;
}

static void read_text_bundle(struct unpacking *unpacking, GBytes *text)
{
    struct span rest = text_of(text), part;
    for (char *target_id; !unpacking->stopped && (target_id = text_bundle_next(&rest, &part));
         g_free(target_id)) {
        struct reading reading = unpacking->reading;
        reading.member = target_id;
        if (unpacking_selects(unpacking, target_id))
            unpacking->stopped =
                !deliver(&reading, unpacking->context,
                         read_assembly(&reading, text, part, target_find(span_of(target_id))));
    }
}

static size_t count_letter(struct span text, char letter)
{
    /* Runs of a fixed length are counted with vector instructions. */
    enum { RUN = 128 };
    size_t count = 0, i = 0;
    for (; i + RUN <= text.length; i += RUN) {
        uint8_t in_run = 0;
        for (size_t k = 0; k < RUN; k++)
            in_run += text.start[i + k] == letter;
        count += in_run;
    }
    for (; i < text.length; i++)
        count += text.start[i] == letter;
    return count;
}

static bool has_too_many_lines(struct span text)
{
    return text.length > LINE_LIMIT &&
           (count_letter(text, '\n') > LINE_LIMIT || count_letter(text, '\r') > LINE_LIMIT);
}

static void read_text(struct unpacking *unpacking, GBytes *bytes)
{
    const struct reading *reading = &unpacking->reading;
    g_autoptr(GBytes) text = text_decode(bytes);
    /* No listing opens by naming its target, so a compiler's output need not be searched for the signs of
     * one. */
    struct span whole = text ? text_of(text) : span_of("");
    bool may_be_listing = !assembly_named_target((struct span){whole.start, MIN(whole.length, HEAD_SIZE)});
    if (!text)
        reading_fail(reading, "this is not assembly, a code object, or a file that holds one");
    else if (whole.length > SOURCE_SIZE_LIMIT)
        reading_fail(reading, "a text file may have at most 2 GiB");
    else if (has_too_many_lines(whole))
        reading_fail(reading, "a text file may have at most %d million lines", LINE_LIMIT / 1000000);
    else if (text_bundle_recognises(whole))
        read_text_bundle(unpacking, text);
    else if (may_be_listing && aco_listing_recognises(whole))
        deliver(reading, unpacking->context, aco_listing_read(reading, text));
    else if (may_be_listing && objdump_listing_recognises(whole))
        deliver(reading, unpacking->context, objdump_listing_read(reading, text));
    else
        deliver(reading, unpacking->context,
                read_assembly(reading, text, (struct span){0}, reading->options->target));
}

static void explain_emptiness(const struct reading *reading, GPtrArray *passed_over, bool is_binary)
{
    if (passed_over->len == 0) {
        reading_fail(reading, is_binary ? "there are no AMD GPU instructions in it"
                                        : "there are no instructions in it");
        return;
    }
    g_ptr_array_add(passed_over, NULL);
    g_autofree char *held = g_strjoinv(", ", (char **)passed_over->pdata);
    const struct target *target = reading->options->target;
    reading_fail(reading, "it has no machine code%s%s, only %s", target ? " for " : "",
                 target ? target->name : "", held);
}

static void read_bytes(const struct reading *reading, GBytes *bytes, bool may_be_empty,
                       struct delivery delivery)
{
    unsigned problems_before = reading->problems->count;
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    struct unpacking unpacking = {*reading, take_code_object, &delivery, .passed_over = passed_over};
    bool is_binary = container_recognises(text_of(bytes));
    if (is_binary)
        container_unpack(&unpacking, NULL, text_of(bytes));
    else
        read_text(&unpacking, bytes);
    if (delivery.count == 0 && reading->problems->count == problems_before && !may_be_empty)
        explain_emptiness(reading, passed_over, is_binary);
}

void input_read_bytes(const char *path, GBytes *bytes, const struct input_options *options,
                      program_visitor visit, void *context, struct problems *problems)
{
    read_bytes(&(struct reading){path, NULL, options, problems}, bytes, false,
               (struct delivery){visit, context});
}

void input_read_file(const struct input_file *file, const struct input_options *options,
                     program_visitor visit, void *context, struct problems *problems)
{
    struct reading reading = {g_str_equal(file->path, "-") ? "<stdin>" : file->path, NULL, options, problems};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(file->path, &error);
    if (bytes)
        read_bytes(&reading, bytes, file->in_folder, (struct delivery){visit, context});
    else
        reading_fail(&reading, "cannot read it: %s", error->message);
}

void input_read(const char *path, const struct input_options *options, program_visitor visit, void *context,
                struct problems *problems)
{
    input_read_file(&(struct input_file){(char *)path}, options, visit, context, problems);
}
