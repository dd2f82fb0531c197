#include "isa/input.h"

#include "base/input_bytes.h"
#include "isa/binary/code_object.h"
#include "isa/binary/container.h"
#include "isa/input/content.h"
#include "isa/input/text.h"
#include "isa/llvm/compiler.h"
#include "isa/llvm/llvm.h"
#include "isa/selection.h"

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

void input_demangle(struct program *program, const struct input_options *options)
{
    const struct llvm *llvm = NULL;
    for (unsigned i = 0; i < program->functions->len; i++) {
        struct function *function = &g_array_index(program->functions, struct function, i);
        if (function->demangled || !g_str_has_prefix(function->title, "_Z"))
            continue;
        struct problems ignored = {0};
        llvm = llvm ? llvm : llvm_load(&(struct reading){program->path, NULL, options, &ignored});
        problems_clear(&ignored);
        if (!llvm)
            return;
        g_autofree char *name = llvm_demangle(llvm, function->name);
        function->demangled = name ? arena_strdup(&program->arena, name) : NULL;
    }
}

/* Returns whether to go on. A container may well hold a code object that has only variables. */
static bool deliver(const struct reading *reading, struct program *program, void *context)
{
    struct delivery *delivery = context;
    /* An included file may have named the target. */
    if (!program || program->statement_count == 0 ||
        (program->expanded && !reading_selects(reading, program->target->name, false))) {
        program_free(program);
        return true;
    }
    if (reading->options->wave64)
        assume_wave_size(reading, program);
    if (reading->options->demangles)
        input_demangle(program, reading->options);
    delivery->count++;
    return delivery->visit(program, delivery->context);
}

static bool take_code_object(const struct reading *reading, struct span bytes, void *delivery)
{
    return deliver(reading, code_object_read(reading, bytes), delivery);
}

static void read_source(const struct reading *outer, struct delivery *delivery)
{
    const struct input_options *options = outer->options;
    const struct target *only[] = {options->target ? options->target : target_default(), NULL};
    const struct target *const *wanted = options->targets ? options->targets : only;
    bool goes_on = true;
    for (const struct target *const *target = wanted; *target && goes_on; target++) {
        struct reading reading = *outer;
        reading.member = wanted[1] ? (*target)->name : NULL;
        g_autoptr(GBytes) object = compiler_run(&reading, *target, COMPILE_TO_OBJECT);
        struct program *program = object ? code_object_read(&reading, text_of(object)) : NULL;
        if (program)
            program->target_assumed = !options->target;
        goes_on = program && deliver(&reading, program, delivery);
    }
}

static void explain_emptiness(const struct reading *reading, bool is_binary)
{
    g_autofree char *held = omissions_phrase(reading->omissions);
    const struct target *target = reading->options->target;
    if (*held)
        reading_fail(reading, "it has no machine code%s%s to read, only %s", target ? " for " : "",
                     target ? target->name : "", held);
    else
        reading_fail(reading, is_binary ? "there are no AMD GPU instructions in it"
                                        : "there are no instructions in it");
}

static bool has_kind(const GArray *omissions, enum omission_kind kind)
{
    for (unsigned i = 0; i < omissions->len; i++)
        if (g_array_index(omissions, struct omission, i).kind == kind)
            return true;
    return false;
}

/* A file that was named must give some code, unless the user has left it out. */
static bool may_be_empty(const struct reading *reading)
{
    const GArray *omissions = reading->omissions;
    return reading->in_folder ||
           (!has_kind(omissions, OMISSION_UNKNOWN_TARGET) &&
            (has_kind(omissions, OMISSION_EXCLUDED) ||
             (reading->options->targets && has_kind(omissions, OMISSION_OTHER_TARGET))));
}

static void read_bytes(struct reading reading, GBytes *bytes, bool is_file, struct delivery delivery)
{
    GArray *wanted = reading.omissions;
    g_autoptr(GArray) omissions = reading.omissions = omissions_new();
    unsigned problems_before = reading.problems->count;
    const char *stand_in = content_stand_in(reading.path, text_of(bytes));
    bool is_binary = container_recognises(text_of(bytes));
    if (stand_in)
        reading_fail(&reading, "%s", stand_in);
    else if (is_binary)
        container_unpack(&(struct unpacking){reading, take_code_object, &delivery}, NULL, text_of(bytes));
    else if (is_file && !reading.in_folder && compiler_takes(reading.path))
        read_source(&reading, &delivery);
    else
        text_read(&reading, bytes, deliver, &delivery);
    if (delivery.count == 0 && reading.problems->count == problems_before && !may_be_empty(&reading)) {
        explain_emptiness(&reading, is_binary);
        return;
    }
    for (unsigned i = 0; i < omissions->len; i++) {
        const struct omission *omission = &g_array_index(omissions, struct omission, i);
        if (wanted)
            omissions_add(wanted, *omission);
        else if (omission->kind == OMISSION_UNKNOWN_TARGET)
            reading_fail(&reading, "it has %s", omission->reason);
    }
}

void input_read_bytes(const char *path, GBytes *bytes, const struct input_options *options,
                      program_visitor visit, void *context, struct problems *problems, GArray *omissions)
{
    read_bytes((struct reading){path, NULL, options, problems, omissions}, bytes, false,
               (struct delivery){visit, context});
}

void input_read_file(const struct input_file *file, const struct input_options *options,
                     program_visitor visit, void *context, struct problems *problems, GArray *omissions)
{
    struct reading reading = {file_title(file->path), NULL, options, problems, omissions, file->in_folder};
    if (path_matches_any(file->path, file->root_length, options->excluded)) {
        reading_omit(&reading, OMISSION_EXCLUDED, "", 0, "files that --exclude names");
        return;
    }
    g_autoptr(GBytes) bytes = file_read_or_complain(file->path, problems);
    if (bytes)
        read_bytes(reading, bytes, true, (struct delivery){visit, context});
}

GBytes *input_load_for_editing(const char *path, const struct input_options *options,
                               struct problems *problems)
{
    g_autoptr(GBytes) bytes = file_read_or_complain(path, problems);
    if (!bytes || !compiler_takes(path))
        return g_steal_pointer(&bytes);
    const struct target *target = options->target ? options->target : target_default();
    return compiler_run(&(struct reading){path, NULL, options, problems}, target, COMPILE_TO_ASSEMBLY);
}
