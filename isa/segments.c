/* A program's data: its variables, and the pointers among them. */
#include "isa/program.h"

#include "base/bytes.h"

const struct variable *program_variable(const struct program *program, const char *name)
{
    for (unsigned i = 0; i < program->variables->len; i++)
        if (g_str_equal(g_array_index(program->variables, struct variable, i).name, name))
            return &g_array_index(program->variables, struct variable, i);
    return NULL;
}

void program_add_variable(struct program *program, struct span name, uint32_t address, uint32_t size)
{
    struct variable variable = {arena_string(&program->arena, name.start, name.length), address, size};
    g_array_append_val(program->variables, variable);
}

void program_relocate(struct program *program, uint64_t load_address)
{
    for (unsigned i = 0; i < program->segments->len; i++) {
        struct segment *segment = &g_array_index(program->segments, struct segment, i);
        gsize size;
        uint8_t *bytes = g_bytes_unref_to_data(segment->bytes, &size);
        for (unsigned k = 0; k < program->pointers->len; k++) {
            uint64_t offset = (uint64_t)g_array_index(program->pointers, uint32_t, k) - segment->address;
            if (range_fits(offset, sizeof(uint64_t), size))
                little_endian_store(bytes + offset, sizeof(uint64_t),
                                    little_endian(bytes + offset, sizeof(uint64_t)) + load_address -
                                        program->load_address);
        }
        segment->bytes = g_bytes_new_take(bytes, size);
    }
    program->load_address = load_address;
}
