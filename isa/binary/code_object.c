#include "isa/binary/code_object.h"

#include "base/sorted.h"
#include "isa/binary/code_symbols.h"
#include "isa/binary/dwarf_lines.h"
#include "isa/binary/relocation.h"
#include "isa/llvm/llvm.h"

static int compare_sections(const void *a, const void *b)
{
    const struct section *first = *(const struct section *const *)a,
                         *second = *(const struct section *const *)b;
    return COMPARE(first->address, second->address);
}

/* By address. NULL if they overlap. */
static GPtrArray *code_sections(const struct image *image)
{
    g_autoptr(GPtrArray) sections = g_ptr_array_new();
    for (size_t i = 0; i < image->section_count; i++)
        if (image->sections[i].is_code && image->sections[i].size)
            g_ptr_array_add(sections, &image->sections[i]);
    g_ptr_array_sort(sections, compare_sections);
    for (unsigned i = 1; i < sections->len; i++) {
        const struct section *before = sections->pdata[i - 1], *after = sections->pdata[i];
        if (before->address + before->size > after->address)
            return NULL;
    }
    return g_steal_pointer(&sections);
}

static void describe_functions(const struct llvm *llvm, struct program *program, bool usual_wave64)
{
    for (unsigned i = 0; i < program->functions->len; i++) {
        struct function *function = &g_array_index(program->functions, struct function, i);
        g_autofree char *title = llvm_demangle(llvm, function->name);
        if (!title && !*function->name && !program->expanded)
            title = g_strdup_printf("<code at 0x%x>", program->statements[function->first].address);
        if (title)
            function->title = arena_strdup(&program->arena, title);
        if (!function->has_descriptor)
            function->wave64 = usual_wave64;
    }
}

bool code_object_decode(const struct reading *reading, struct image *image, enum lanes lanes,
                        struct program *program)
{
    if (!relocations_apply(image, reading))
        return false;
    g_autoptr(GPtrArray) sections = code_sections(image);
    if (!sections)
        return reading_fail(reading, "the code object's sections overlap");
    if (sections->len == 0) {
        struct arena descriptors = {0};
        g_array_unref(code_symbols_read(image, &descriptors, program));
        arena_clear(&descriptors);
        image_copy_data(image, false, program);
        return true;
    }
    struct word_decoder *decoder = decoder_new(reading, program);
    if (!decoder)
        return false;
    bool usual_wave64 = sweep_code(image, sections, decoder, lanes,
                                   reading_assumes_wave64(reading, program->target), program);
    decoder_free(decoder);
    if (program->statement_count >= STATEMENT_LIMIT)
        return reading_fail(reading, "a code object may have at most %d instructions", STATEMENT_LIMIT);
    describe_functions(llvm_load(reading), program, usual_wave64);
    image_copy_data(image, program->expanded || reading->options->keeps_code, program);
    if (image->has_line_table && reading->options->lends_programs && !program->expanded) {
        struct deferred_origins deferred = {program, image->bytes, dwarf_lines_attach,
                                            PTHREAD_MUTEX_INITIALIZER};
        program->deferred_origins = arena_copy(&program->arena, &deferred, sizeof deferred);
    } else if (image->has_line_table) {
        dwarf_lines_attach(program, image->bytes);
    }
    return true;
}

struct program *code_object_read(const struct reading *reading, struct span bytes)
{
    struct image image;
    struct program *program = image_load(&image, reading, bytes, IMAGE_LOADED_SECTIONS)
                                  ? reading_new_program(reading, image.target)
                                  : NULL;
    if (program && !code_object_decode(reading, &image, LANES_UNKNOWN, program))
        g_clear_pointer(&program, program_free);
    image_clear(&image);
    return program;
}
