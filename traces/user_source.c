#include "traces/user_source.h"

#include "base/input_bytes.h"
#include "isa/register_uses.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 8 << 20, FURTHEST_RELATIVE = 200 };

enum ownership { OWNED_BY_USER, OWNED_BY_LIBRARY, OWNED_BY_TOOLCHAIN };

static enum ownership ownership_of(const char *path)
{
    static const char *const toolchain_parts[] = {"/hip/amd_detail/", "/include/hip/", "/lib/clang/",
                                                  "/include/c++/",    "/device-libs/", "/ockl/",
                                                  "/ocml/",           "/opencl-c",     "/triton/language/"};
    for (size_t i = 0; i < G_N_ELEMENTS(toolchain_parts); i++)
        if (strstr(path, toolchain_parts[i]))
            return OWNED_BY_TOOLCHAIN;
    bool is_installed =
        strstr(path, "/usr/include/") || strstr(path, "/usr/local/include/") ||
        ((strstr(path, "/opt/rocm") || strstr(path, "/site-packages/")) && strstr(path, "/include/"));
    return is_installed ? OWNED_BY_LIBRARY : OWNED_BY_USER;
}

bool source_is_installed(const char *path)
{
    return ownership_of(path) != OWNED_BY_USER;
}

static const struct origin *own_origin(const struct program *program, uint32_t statement)
{
    const struct origin *best = NULL;
    for (const struct origin *origin = program_origin_of(program, statement); origin;
         origin = program_caller_of(program, origin))
        if (origin->line && (!best || ownership_of(origin->file) < ownership_of(best->file)))
            best = origin;
    return best;
}

/* Whether `later` reads a VGPR that `earlier` writes. */
static bool feeds(const struct instruction *earlier, const struct instruction *later)
{
    FOR_EACH_USE(use, earlier, false, OPERAND_WRITTEN)
        if (register_is_vector(use.first) &&
            instruction_uses(later, false, OPERAND_READ, use.first, use.count))
            return true;
    return false;
}

/* The first use of a load's result, or the latest instruction that a store depends on, among those with a
 * line. */
static uint32_t relative_of(const struct program *program, uint32_t statement)
{
    const struct instruction *access = program->statements[statement].instruction;
    const struct function *function = program_function_at(program, statement);
    for (uint32_t distance = 1; distance <= FURTHEST_RELATIVE; distance++) {
        uint32_t other = access->has_result ? statement + distance : statement - distance;
        if (other - function->first >= function->end - function->first)
            break;
        const struct instruction *relative = program->statements[other].instruction;
        if ((access->has_result ? feeds(access, relative) : feeds(relative, access)) &&
            own_origin(program, other))
            return other;
    }
    return NO_STATEMENT;
}

/* An instruction with no line has only the origin of the call that it was inlined by, if any. */
static bool lacks_line(const struct program *program, uint32_t statement, uint32_t relative)
{
    const struct origin *own = program_origin_of(program, statement),
                        *caller = program_origin_of(program, relative);
    do
        caller = program_caller_of(program, caller);
    while (caller && caller != own);
    return caller == own;
}

struct origin user_origin(const struct program *program, uint32_t statement)
{
    const struct origin *found = own_origin(program, statement); /* First, since that fills `origins`. */
    bool may_be_merged = program->origins->len && !program->expanded &&
                         action_accesses_memory(program->statements[statement].instruction->opcode->action);
    uint32_t relative = may_be_merged ? relative_of(program, statement) : NO_STATEMENT;
    bool borrowed = relative != NO_STATEMENT && lacks_line(program, statement, relative);
    found = borrowed ? own_origin(program, relative) : found;
    struct origin origin = found ? *found : (struct origin){0};
    origin.column = borrowed ? 0 : origin.column;
    return origin;
}

/* After a link, ".." does not undo the name before it. */
static char *without_detours(const char *path)
{
    const char *rest = path;
    while (g_str_has_prefix(rest, "../"))
        rest += strlen("../");
    if (!strstr(rest, "/../"))
        return g_strdup(path);
    g_autofree char *plain = g_canonicalize_filename(path, NULL), *real = realpath(path, NULL),
                    *real_of_plain = realpath(plain, NULL);
    const char *direct = real && g_strcmp0(real, real_of_plain) != 0 ? real : plain;
    return g_path_is_absolute(path) ? g_strdup(direct) : source_path_for_user(direct);
}

bool statement_is_users_own(const struct program *program, uint32_t statement)
{
    struct origin origin = user_origin(program, statement);
    return origin.line && !source_is_installed(origin.file);
}

bool clause_hides_line(const struct program *program, uint32_t statement)
{
    const struct origin *origin = program_origin_of(program, statement);
    uint32_t first = statement;
    while (first && statement - first < LONGEST_CLAUSE && program_origin_of(program, first - 1) == origin &&
           action_accesses_memory(program->statements[first - 1].instruction->opcode->action))
        first--;
    return origin && first && first < statement &&
           statement - first < clause_length(program->statements[first - 1].instruction);
}

char *source_locate(const char *path, const char *input)
{
    if (g_path_is_absolute(path) || g_file_test(path, G_FILE_TEST_EXISTS))
        return without_detours(path);
    g_autofree char *folder = g_path_get_dirname(input), *beside = g_build_filename(folder, path, NULL);
    return without_detours(g_file_test(beside, G_FILE_TEST_IS_REGULAR) ? beside : path);
}

char *source_path_for_user(const char *path)
{
    if (!g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *folder = g_get_current_dir(), *plain = g_canonicalize_filename(path, NULL);
    bool is_below = g_str_has_prefix(plain, folder) && plain[strlen(folder)] == '/';
    return g_strdup(is_below ? plain + strlen(folder) + 1 : path);
}

/* A binary may name any file at all, and a report may be published. */
static bool may_quote(const char *path)
{
    struct stat status;
    return HAS_SUFFIX(path, ".hip", ".cu", ".cuh", ".cl", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp",
                      ".inl", ".inc", ".py", ".s", ".asm", ".f90") &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_SOURCE;
}

GBytes *source_read(const char *path)
{
    g_autoptr(GBytes) bytes = may_quote(path) ? file_read(path, NULL) : NULL;
    return bytes ? text_decode(bytes) : NULL;
}

char *source_quote(const char *path, uint32_t line)
{
    g_autoptr(GBytes) text = source_read(path);
    struct span found = text ? span_numbered_line(text_of(text), line) : (struct span){0};
    return found.start ? text_printable(found) : NULL;
}
