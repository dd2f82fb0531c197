/* Chooses the one program that is to be run, viewed or fixed. */
#include "isa/input.h"

#include "isa/selection.h"

enum { MEMBERS_TO_NAME = 8 };

struct choice {
    const char *kernel;
    struct program *best;
    unsigned best_rank, rival_count, program_count;
    GString *rivals; /* The members that rank as high as the best, itself included. */
};

static bool has_kernel(const struct program *program, const char *name)
{
    for (unsigned i = 0; i < program->functions->len; i++) {
        const struct function *function = program_function(program, i);
        if (name ? function_is_called(function, name) : function->is_kernel)
            return true;
    }
    return false;
}

/* Having the kernel counts most. After that come the default target, and then its family. */
enum { RANK_DEFAULT_FAMILY = 1, RANK_DEFAULT_TARGET = 2, RANK_HAS_KERNEL = 4 };

static unsigned rank_of(const struct program *program, const char *kernel)
{
    return (has_kernel(program, kernel) ? RANK_HAS_KERNEL : 0) |
           (program->target == target_default() ? RANK_DEFAULT_TARGET : 0) |
           (program->target->family == target_default()->family ? RANK_DEFAULT_FAMILY : 0);
}

static bool consider(struct program *program, void *context)
{
    struct choice *choice = context;
    unsigned rank = rank_of(program, choice->kernel);
    choice->program_count++;
    if (!choice->best || rank > choice->best_rank) {
        program_free(choice->best);
        choice->best = program;
        choice->best_rank = rank;
        choice->rival_count = 0;
        g_string_truncate(choice->rivals, 0);
    }
    if (rank == choice->best_rank && choice->rival_count++ < MEMBERS_TO_NAME && program->member)
        g_string_append_printf(choice->rivals, "%s%s", choice->rivals->len ? "; " : "", program->member);
    if (program != choice->best)
        program_free(program);
    return true;
}

struct program *input_read_one(const char *path, const char *kernel, const struct input_options *options,
                               struct problems *problems)
{
    unsigned problems_before = problems->count;
    g_autoptr(GString) rivals = g_string_new(NULL);
    struct choice choice = {kernel, .rivals = rivals};
    g_autoptr(GArray) omissions = omissions_new();
    struct input_options own = *options;
    own.keeps_code = true;
    own.demangles |= kernel != NULL;
    input_read_file(&(struct input_file){(char *)path}, &own, consider, &choice, problems, omissions);
    if (choice.program_count > 1 && kernel && !(choice.best_rank & RANK_HAS_KERNEL))
        problems_add(problems, choice.best->path, "none of its %u code objects has a kernel called '%s'",
                     choice.program_count, kernel);
    else if (choice.rival_count > 1 && !(kernel && options->target))
        problems_add(problems, choice.best->path,
                     "it has %u code objects to choose from (%s%s); choose with --target and --kernel",
                     choice.rival_count, rivals->str, choice.rival_count > MEMBERS_TO_NAME ? "; ..." : "");
    if (problems->count > problems_before)
        g_clear_pointer(&choice.best, program_free);
    return choice.best;
}
