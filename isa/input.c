#include "isa/input.h"

void input_read_bytes(const char *path, GBytes *bytes, const struct input_options *options,
                      program_visitor visit, void *context, struct problems *problems)
{
    g_autoptr(GBytes) text = text_decode(bytes);
    if (!text) {
        problems_add(problems, path, "this is not assembly");
        return;
    }
    struct assembly assembly = {.path = path,
                                .text = text,
                                .target = options->target,
                                .definitions = options->definitions,
                                .definition_count = options->definition_count};
    struct program *program = assembly_read(&assembly, NULL, problems);
    if (program && program->statement_count == 0) {
        problems_add(problems, path, "there are no instructions in it");
        program_free(program);
    } else if (program) {
        visit(program, context);
    }
}

void input_read_file(const struct input_file *file, const struct input_options *options,
                     program_visitor visit, void *context, struct problems *problems)
{
    input_read(file->path, options, visit, context, problems);
}

void input_read(const char *path, const struct input_options *options, program_visitor visit, void *context,
                struct problems *problems)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(path, &error);
    const char *shown = g_str_equal(path, "-") ? "<stdin>" : path;
    if (bytes)
        input_read_bytes(shown, bytes, options, visit, context, problems);
    else
        problems_add(problems, shown, "cannot read it: %s", error->message);
}

static bool keep(struct program *program, void *context)
{
    *(struct program **)context = program;
    return false;
}

struct program *input_read_one(const char *path, const char *kernel, const struct input_options *options,
                               struct problems *problems)
{
    (void)kernel;
    struct program *program = NULL;
    input_read(path, options, keep, &program, problems);
    return program;
}
