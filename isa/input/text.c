#include "isa/input/text.h"

#include "base/input_bytes.h"
#include "isa/input/content.h"
#include "isa/input/generation.h"
#include "isa/input/text_bundle.h"
#include "isa/listing/aco_listing.h"
#include "isa/listing/objdump_listing.h"
#include "isa/llvm/llvm.h"
#include "isa/macros/expansion.h"
#include "isa/text/named_target.h"
#include "isa/text/reader.h"

enum { LINE_LIMIT = 40 * 1000 * 1000, HEAD_SIZE = 256 };

struct text_job {
    GBytes *text;
    struct span part;
    program_taker take;
    void *context;
};

static struct program *read_assembly(const struct reading *reading, const struct assembly *assembly)
{
    struct needs_assembler needs;
    struct program *program = assembly_read(assembly, &needs, reading->problems);
    if (program && reading->member)
        program->member = arena_strdup(&program->arena, reading->member);
    if (!needs.what)
        return program;
    if (llvm_load(reading))
        return expansion_read(reading, assembly);
    problems_add_at(reading->problems, reading->path, needs.line,
                    span_numbered_line(text_of(assembly->text), needs.line), (struct span){0},
                    "LLVM is needed for %s", needs.what);
    return NULL;
}

static struct program *read_by_kind(const struct reading *reading, const struct assembly *assembly)
{
    /* A compiler's output opens by naming its target, and need not be searched for the signs of a listing.
     * From LLVM 23 on a listing names it too, beside its headings. */
    struct span part = assembly->part, head = {part.start, MIN(part.length, HEAD_SIZE)};
    bool is_compiled = assembly_named_target(head) && !span_find(head, "file format ") &&
                       !span_find(head, "Disassembly of ");
    bool may_be_listing = !is_compiled && part.length == g_bytes_get_size(assembly->text);
    if (may_be_listing && aco_listing_recognises(part))
        return aco_listing_read(reading, assembly->text);
    if (may_be_listing && objdump_listing_recognises(part))
        return objdump_listing_read(reading, assembly->text);
    return read_assembly(reading, assembly);
}

/* `target` is for text that names none, and may be NULL. */
static struct program *read_as(const struct reading *outer, const struct text_job *job,
                               const struct target *target)
{
    struct input_options options = *outer->options;
    struct reading reading = *outer;
    options.target = target;
    reading.options = &options;
    struct assembly assembly = {reading.path,
                                job->text,
                                job->part,
                                target,
                                options.definitions,
                                options.definition_count,
                                .takes_long_way = options.takes_long_way};
    unsigned problems_before = reading.problems->count;
    struct program *program = read_by_kind(&reading, &assembly);
    bool is_in_doubt =
        program ? program->target_assumed && (program->has_older_spelling || program->expanded) : !target;
    if (is_in_doubt && generation_refuse_other(&reading, &assembly, problems_before))
        g_clear_pointer(&program, program_free);
    return program;
}

/* Text that names no target is read for each that it fits. */
static bool read_for_each_target(const struct reading *outer, const struct text_job *job)
{
    const struct target *const *wanted = outer->options->targets;
    g_autoptr(GPtrArray) taken = g_ptr_array_new(), misfits = g_ptr_array_new();
    bool goes_on = true;
    for (unsigned i = 0; wanted[i] && goes_on; i++) {
        struct problems problems = {0};
        struct reading reading = *outer;
        reading.problems = &problems;
        struct program *program = read_as(&reading, job, wanted[i]);
        problems_clear(&problems);
        if (!program) {
            g_ptr_array_add(misfits, (void *)wanted[i]);
        } else if (g_ptr_array_find(taken, program->target, NULL)) {
            program_free(program);
        } else {
            g_ptr_array_add(taken, (void *)program->target);
            goes_on = job->take(outer, program, job->context);
        }
    }
    if (taken->len == 0) /* Once more, to say why. */
        return job->take(outer, read_as(outer, job, wanted[0]), job->context);
    for (unsigned i = 0; i < misfits->len; i++) {
        const char *name = ((const struct target *)misfits->pdata[i])->name;
        reading_omit(outer, OMISSION_OTHER_TARGET, name, 0, "text that does not assemble for %s", name);
    }
    return goes_on;
}

/* With conditions a file may name several targets, and with macros it may compute a name. False if it is
 * settled that none of them is to be read. */
static bool has_wanted_target(const struct reading *reading, struct span text)
{
    g_autofree char *first = NULL;
    bool is_wanted = false;
    for (struct span name; !is_wanted && (name = assembly_next_target(&text)).start;) {
        g_autofree char *id = g_strndup(name.start, name.length);
        is_wanted = strchr(id, '\\') || (target_find(name) && reading_wants(reading, id, false));
        first = first ? first : g_steal_pointer(&id);
    }
    if (!first || is_wanted)
        return true;
    if (!reading_selects(reading, first, false))
        return false;
    /* For a file that was named, the reader points at the line. */
    if (!reading->in_folder)
        return true;
    reading_omit_unknown(reading, first, 0);
    return false;
}

static bool names_one_target(struct span text)
{
    struct span name = assembly_next_target(&text);
    return name.start && target_find(name) && !assembly_next_target(&text).start;
}

static void read_whole(const struct reading *reading, const struct text_job *job)
{
    const struct input_options *options = reading->options;
    bool may_be_left_out = options->targets || options->excluded || reading->in_folder;
    if (may_be_left_out && !has_wanted_target(reading, job->part))
        return;
    if (options->targets && options->targets[1] && !names_one_target(job->part))
        read_for_each_target(reading, job);
    else
        job->take(reading, read_as(reading, job, options->target), job->context);
}

static void read_bundle(const struct reading *outer, struct text_job job)
{
    struct span rest = text_of(job.text);
    bool goes_on = true;
    for (char *target_id; goes_on && (target_id = text_bundle_next(&rest, &job.part)); g_free(target_id)) {
        struct reading reading = *outer;
        reading.member = target_id;
        const struct target *target = target_find(span_of(target_id));
        if (!reading_selects(&reading, target_id, true))
            continue;
        if (target)
            goes_on = job.take(&reading, read_as(&reading, &job, target), job.context);
        else
            reading_omit_unknown(&reading, target_id, 0);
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

/* A file with a stray NUL is still told from one that is no text at all. */
static void explain_undecodable(const struct reading *reading, struct span bytes)
{
    const char *nul = memchr(bytes.start, 0, bytes.length);
    if (!name_suggests_assembly(reading->path) || !nul) {
        reading_fail(reading, "this is not assembly, a code object, or a file that holds one");
        return;
    }
    problems_add_at(
        reading->problems, reading->path, span_line_number(bytes, nul), (struct span){0}, (struct span){0},
        "this is not assembly: it has a NUL byte, so it is damaged, or is UTF-16 with no byte-order mark");
}

void text_read(const struct reading *reading, GBytes *bytes, program_taker take, void *context)
{
    g_autoptr(GBytes) text = text_decode(bytes);
    struct text_job job = {text, text_of(text ? text : bytes), take, context};
    if (!text)
        explain_undecodable(reading, job.part);
    else if (job.part.length > SOURCE_SIZE_LIMIT)
        reading_fail(reading, "a text file may have at most 2 GiB");
    else if (has_too_many_lines(job.part))
        reading_fail(reading, "a text file may have at most %d million lines", LINE_LIMIT / 1000000);
    else if (text_bundle_recognises(job.part))
        read_bundle(reading, job);
    else
        read_whole(reading, &job);
}
