#include "isa/input/content.h"

#include "base/bytes.h"
#include "base/input_bytes.h"
#include "isa/binary/bundle.h"
#include "isa/binary/container.h"
#include "isa/input/text_bundle.h"
#include "isa/listing/aco_listing.h"
#include "isa/listing/listing.h"
#include "isa/listing/objdump_listing.h"
#include "isa/macros/source_lines.h"
#include "isa/text/comments.h"

static bool stop_at_first(G_GNUC_UNUSED const struct reading *reading, G_GNUC_UNUSED struct span code_object,
                          G_GNUC_UNUSED void *context)
{
    return false;
}

static bool binary_has_gpu_code(const char *path, struct span bytes)
{
    struct problems problems = {0};
    struct unpacking unpacking = {
        {path, NULL, &(struct input_options){0}, &problems}, stop_at_first, .only_headers = true};
    container_unpack(&unpacking, NULL, bytes);
    bool is_damaged = problems.count > 0;
    problems_clear(&problems);
    return unpacking.stopped || (is_damaged && (bundle_recognises(bytes) || span_find(bytes, "amdgcn") ||
                                                span_find(bytes, COMPRESSED_MAGIC)));
}

enum line_sign { SIGN_NONE, SIGN_GPU, SIGN_FOREIGN };

static enum line_sign sign_of(struct span code)
{
    static const char *const directives[] = {".amdgcn", ".amdhsa_", ".amdgpu_", ".amd_", ".hsa_", NULL};
    struct cursor cursor = {code.start, span_end(code), NULL};
    struct span word = cursor_word(&cursor);
    while (word.length && cursor_accept(&cursor, ':'))
        word = cursor_word(&cursor);
    char next = cursor_peek(&cursor);
    if (span_starts_with_any(word, directives))
        return SIGN_GPU;

    if (span_starts_with(word, ".") || (word.length == 0 && !next))
        return SIGN_NONE;
    bool has_operands = !next || (cursor.at > span_end(word) && next != '=' && next != '(');
    if (has_operands && looks_like_instruction(word))
        return SIGN_GPU;
    return next == '=' && word.length ? SIGN_NONE : SIGN_FOREIGN;
}

bool name_suggests_assembly(const char *path)
{
    return HAS_SUFFIX(path, ".s", ".asm", ".amdgcn");
}

static bool name_suggests_code_object(const char *path)
{
    return HAS_SUFFIX(path, ".hsaco", ".co", ".hipfb");
}

bool name_may_hold_gpu_code(const char *path)
{
    const char *version = g_strrstr(path, ".so.");
    return name_suggests_assembly(path) || name_suggests_code_object(path) ||
           HAS_SUFFIX(path, ".o", ".so", ".a") ||
           (version && !version[strlen(".so") + strspn(version + strlen(".so"), ".0123456789")]);
}

const char *content_stand_in(const char *path, struct span bytes)
{
    g_autofree char *stem = g_strndup(path, strrchr(path, '.') ? strrchr(path, '.') - path : 0);
    if (has_magic(bytes, "version https://git-lfs.") && name_may_hold_gpu_code(path))
        return "this is a Git LFS pointer; fetch the file itself with `git lfs pull`";
    if (HAS_SUFFIX(path, ".gz", ".xz", ".zst", ".bz2") && name_suggests_code_object(stem) &&
        !container_recognises(bytes))
        return "this code object is compressed; expand it first";
    return bytes.length == 0 && name_suggests_code_object(path) ? "the file is empty" : NULL;
}

/* A kernel's own file may have nothing but includes and calls of macros. */
static bool includes_gpu_code(const char *path, struct span text)
{
    if (!span_find(text, ".include"))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text.start, text.length);
    struct source_survey survey =
        source_survey_take(&(struct input_options){0}, &(struct assembly){path, bytes});
    const GArray *lines = survey.source.lines;
    bool found = survey.source.targets->len > 0;
    for (unsigned i = 0; i < lines->len && !found; i++)
        found = sign_of(g_array_index(lines, struct macro_line, i).text) == SIGN_GPU;
    source_survey_clear(&survey);
    return found;
}

/* Source code, scripts and litmus tests quote GPU assembly too, so a file that is not named as assembly has
 * to open as that does. */
static bool is_gpu_assembly(const char *path, struct span text)
{
    bool is_named = name_suggests_assembly(path), in_comment = false;
    for (struct span rest = text, line; span_next_line(&rest, &line);) {
        enum line_sign sign = sign_of(line_split(line, &in_comment).code);
        if (sign == SIGN_GPU || (sign == SIGN_FOREIGN && !is_named))
            return sign == SIGN_GPU;
    }
    return is_named && includes_gpu_code(path, text);
}

static bool listing_is_ours(struct span text)
{
    for (struct span line; span_next_line(&text, &line);)
        if (sign_of(line) == SIGN_GPU)
            return true;
    return false;
}

static bool text_has_gpu_code(const char *path, struct span text)
{
    /* What is meant to be included is checked where it is, and may make no sense alone. Notes quote listings.
     */
    if (HAS_SUFFIX(path, ".inc", ".md"))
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
    /* macOS keeps a file's attributes beside it, under its name and this prefix. */
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_has_prefix(name, "._") && span_find(text_of(bytes), "Mac OS X"))
        return false;
    if (name_suggests_code_object(path) || content_stand_in(path, text_of(bytes)))
        return true;
    if (container_recognises(text_of(bytes)))
        return binary_has_gpu_code(path, text_of(bytes));
    g_autoptr(GBytes) text = text_decode(bytes);
    return text ? text_has_gpu_code(path, text_of(text)) : name_suggests_assembly(path);
}
