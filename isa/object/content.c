#include "isa/object/content.h"

#include "isa/object/aco_listing.h"
#include "isa/object/bundle.h"
#include "isa/object/objdump_listing.h"
#include "isa/object/text_bundle.h"
#include "isa/text/comments.h"

/* Other languages give themselves away within this many lines. */
enum { LINES_TO_JUDGE = 200 };

static bool stop_at_first(G_GNUC_UNUSED const struct reading *reading, G_GNUC_UNUSED struct span code_object,
                          G_GNUC_UNUSED void *context)
{
    return false;
}

static bool binary_has_gpu_code(const char *path, struct span bytes)
{
    struct problems problems = {0};
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    struct unpacking unpacking = {{path, NULL, &(struct input_options){0}, &problems},
                                  stop_at_first,
                                  .only_headers = true,
                                  .passed_over = passed_over};
    container_unpack(&unpacking, NULL, bytes);
    bool is_damaged = problems.count > 0;
    problems_clear(&problems);
    return unpacking.stopped ||
           (is_damaged &&
            (bundle_recognises(bytes) || memmem(bytes.start, bytes.length, "amdgcn", strlen("amdgcn")) ||
             memmem(bytes.start, bytes.length, "CCOB", strlen("CCOB"))));
}

static bool starts_with_any(struct span word, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_starts_with(word, prefixes[i]))
            return true;
    return false;
}

enum evidence { NEUTRAL, GPU_INSTRUCTION, GPU_DIRECTIVE, FOREIGN };

static enum evidence evidence_of(struct span code)
{
    static const char *const mnemonics[] = {"s_",       "v_",      "ds_",      "global_", "flat_",
                                            "scratch_", "buffer_", "tbuffer_", "image_"};
    static const char *const directives[] = {".amdgcn", ".amdhsa_", ".amdgpu_", ".amd_", ".hsa_"};
    struct cursor cursor = {code.start, span_end(code), NULL};
    struct span word = cursor_word(&cursor);
    while (word.length && cursor_accept(&cursor, ':'))
        word = cursor_word(&cursor);
    char next = cursor_peek(&cursor);
    if (starts_with_any(word, directives, G_N_ELEMENTS(directives)))
        return GPU_DIRECTIVE;
    if (span_starts_with(word, ".") || (word.length == 0 && !next))
        return NEUTRAL;
    bool has_operands = !next || (cursor.at > span_end(word) && next != '=' && next != '(');
    if (has_operands && starts_with_any(word, mnemonics, G_N_ELEMENTS(mnemonics)))
        return GPU_INSTRUCTION;
    return next == '=' && word.length ? NEUTRAL : FOREIGN;
}

static bool has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    return length >= strlen(suffix) && span_is(span_of(path + length - strlen(suffix)), suffix);
}

/* Source code, scripts and notes quote GPU assembly too, so one line of it is enough only in a file that is
 * named as assembly. Calls of macros look foreign, as do the lines of metadata that follow a directive of
 * ours. */
static bool is_gpu_assembly(const char *path, struct span text)
{
    bool is_named = has_suffix(path, ".s") || has_suffix(path, ".asm"), in_comment = false, includes = false;
    unsigned counts[FOREIGN + 1] = {0};
    struct span line;
    for (struct span rest = text;
         (is_named || counts[FOREIGN] < LINES_TO_JUDGE) && span_next_line(&rest, &line);) {
        struct span code = line_split(line, &in_comment).code;
        enum evidence evidence = evidence_of(code);
        counts[evidence]++;
        includes |= span_starts_with(code, ".include");
        if (evidence == GPU_DIRECTIVE && (is_named || counts[FOREIGN] <= counts[GPU_INSTRUCTION]))
            return true;
        if (evidence == GPU_INSTRUCTION && (is_named || counts[GPU_INSTRUCTION] > LINES_TO_JUDGE))
            return true;
    }
    return counts[GPU_INSTRUCTION] > counts[FOREIGN] * 2 ||
           (is_named && includes && memmem(text.start, text.length, "amdgcn", strlen("amdgcn")));
}

static bool listing_is_ours(struct span text)
{
    for (struct span line; span_next_line(&text, &line);)
        if (evidence_of(line) == GPU_INSTRUCTION)
            return true;
    return false;
}

static bool text_has_gpu_code(const char *path, struct span text)
{
    /* What is meant to be included is checked where it is, and may make no sense alone. Notes quote listings.
     */
    if (has_suffix(path, ".inc") || has_suffix(path, ".md"))
        return false;
    if (text_bundle_recognises(text)) {
        struct span part;
        g_autofree char *target_id = text_bundle_next(&text, &part);
        return target_id != NULL;
    }
    if (objdump_listing_recognises(text) || aco_listing_recognises(text))
        return listing_is_ours(text);
    return is_gpu_assembly(path, text);
}

bool content_has_gpu_code(const char *path, GBytes *bytes)
{
    if (container_recognises(text_of(bytes)))
        return binary_has_gpu_code(path, text_of(bytes));
    g_autoptr(GBytes) text = text_decode(bytes);
    return text && text_has_gpu_code(path, text_of(text));
}
