#include "sim/run/observers/locations.h"

#include "traces/lds_names.h"

#include <inttypes.h>

char *location_describe(const struct program *program, uint32_t statement, const struct memory *memory,
                        enum space space, uint64_t address)
{
    for (unsigned i = 0; space == SPACE_GLOBAL && i < program->variables->len; i++) {
        const struct variable *variable = &g_array_index(program->variables, struct variable, i);
        uint64_t offset = address - program->load_address - variable->address;
        if (offset < variable->size)
            return g_strdup_printf("byte %" PRIu64 " of the variable `%s`", offset, variable->name);
    }
    g_autofree char *place = space_describe(memory, space, address),
                    *name = space == SPACE_LDS ? lds_variable_at(program, statement) : NULL;
    return name ? g_strdup_printf("`%s` (%s)", name, place) : g_steal_pointer(&place);
}
