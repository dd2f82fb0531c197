#include "sim/fix/proof.h"

#include "isa/macros/expansion.h"
#include "sim/fix/pc_values.h"

#include <sys/resource.h>

/* A branch reaches 128 KiB either way, and no instruction is more than twice the size that is estimated for
 * it. */
enum { SURELY_IN_REACH = 60 << 10 };

static bool refuse(const struct program *program, uint32_t statement, struct problems *problems,
                   const char *why)
{
    struct source_line line = program_source_line(program, MAX(program->statements[statement].line, 1));
    problems_add_at(problems, line.source->path, line.number, line.text, (struct span){0},
                    "nothing was changed: %s", why);
    return false;
}

/* The plain reader does not count all that these lay down. */
static bool has_filler_between(const struct program *program, uint32_t first, uint32_t last)
{
    struct span text = span_between(program_source_line(program, program->statements[first].line).text.start,
                                    program_source_line(program, program->statements[last].line).text.start);
    return span_find(text, ".fill") || span_find(text, ".space") || span_find(text, ".skip") ||
           span_find(text, ".zero");
}

static bool is_surely_in_reach(const struct revision *revision, uint32_t branch, uint32_t target)
{
    uint32_t first = MIN(branch, target),
             last = MIN(MAX(branch, target), revision->before->statement_count - 1);
    const struct statement *now = revision->after->statements;
    return revision->own[last] - revision->own[first] == last - first ||
           (now[revision->own[last]].address - now[revision->own[first]].address < SURELY_IN_REACH &&
            !has_filler_between(revision->before, first, last));
}

static bool branches_hold(const struct revision *revision, struct problems *problems)
{
    const struct program *before = revision->before;
    for (uint32_t i = 0; i < before->statement_count; i++) {
        const struct statement *old = &before->statements[i];
        if (!action_has_target(old->instruction->opcode->action))
            continue;
        if (!revision_lands_right(revision, old->target,
                                  revision->after->statements[revision->own[i]].target))
            return refuse(before, i, problems,
                          "with waits added, this branch would go elsewhere; write it with a label");
        if (!before->expanded && old->target != NO_STATEMENT && !is_surely_in_reach(revision, i, old->target))
            return refuse(
                before, i, problems,
                "with waits added this branch may be out of range, and it takes LLVM's assembler to tell");
    }
    return true;
}

static bool entries_hold(const struct revision *revision, struct problems *problems)
{
    const struct program *before = revision->before, *after = revision->after;
    for (unsigned i = 0; i < before->functions->len; i++) {
        const struct function *old = program_function(before, i);
        if (!old->has_descriptor || old->first == old->end)
            continue;
        const struct function *now = program_function_at(after, revision->own[old->first]);
        if (before->expanded && before->statements[old->first].address % KERNEL_ALIGNMENT == 0 &&
            after->statements[now->first].address % KERNEL_ALIGNMENT)
            return refuse(before, old->first, problems,
                          "with waits added, this kernel would not be aligned; put `.p2align 8` before it");
        if (!revision_lands_right(revision, old->entry, now->entry))
            return refuse(before, old->first, problems,
                          "with waits added, the entry for preloaded arguments would not be 256 bytes into "
                          "this kernel");
    }
    return true;
}

static bool distances_hold(const struct revision *revision, struct problems *problems)
{
    if (!branches_hold(revision, problems) || !entries_hold(revision, problems))
        return false;
    uint32_t stray = first_stray_pc_value(revision);
    return stray == NO_STATEMENT || refuse(revision->before, stray, problems,
                                           "this uses an address that is worked out from the PC, and with "
                                           "waits added it may be wrong; write it with a label");
}

/* NULL, with the reason in `problems`, if it cannot be assembled. */
static struct program *assemble(const struct attempt *attempt, const struct fix_request *request,
                                GBytes *text, struct problems *problems)
{
    /* The assembler reads a file, and writing one past the user's limit would raise a fatal signal. */
    struct rlimit allowed;
    if (getrlimit(RLIMIT_FSIZE, &allowed) == 0 && g_bytes_get_size(attempt->text) > allowed.rlim_cur / 2)
        return NULL;
    const struct input_options *input = request->input;
    struct assembly assembly = {request->path, text, .target = attempt->program->target, input->definitions,
                                input->definition_count};
    return expansion_read(&(struct reading){request->path, NULL, input, problems}, &assembly);
}

/* Where every distance is a branch to a label, the assembler has checked them all. */
static bool needs_old_addresses(const struct program *assembled)
{
    for (uint32_t i = 0; i < assembled->statement_count; i++)
        if (instruction_reads_pc(assembled->statements[i].instruction))
            return true;
    for (unsigned i = 0; i < assembled->functions->len; i++) {
        const struct function *function = program_function(assembled, i);
        if (function->has_descriptor && (function->entry != function->first ||
                                         address_of_statement(assembled, function->first) % KERNEL_ALIGNMENT))
            return true;
    }
    return false;
}

static bool prove_assembled(const struct attempt *attempt, const struct program *before,
                            const struct program *after, struct problems *problems)
{
    struct revision revision;
    bool holds =
        attempt_compare(attempt, before, after, &revision, problems) && distances_hold(&revision, problems);
    revision_clear(&revision);
    return holds;
}

bool attempt_prove(const struct attempt *attempt, const struct fix_request *request, bool *is_assembled,
                   struct problems *problems)
{
    *is_assembled = true;
    if (attempt->program->expanded)
        return distances_hold(&attempt->revision, problems);
    struct problems complaints = {0}, ignored = {0};
    struct program *after = assemble(attempt, request, attempt->text, &complaints), *before = NULL;
    bool holds = after && !needs_old_addresses(after);
    if (!holds) {
        before = assemble(attempt, request, attempt->edits.source->text, &ignored);
        *is_assembled = before != NULL;
        holds = !before ? distances_hold(&attempt->revision, problems)
                : after ? prove_assembled(attempt, before, after, problems)
                        : attempt_refuse_unreadable(attempt, &complaints, problems);
    }
    problems_clear(&complaints);
    problems_clear(&ignored);
    program_free(before);
    program_free(after);
    return holds;
}
