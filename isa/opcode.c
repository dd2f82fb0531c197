#include "isa/opcode.h"

#include <string.h>

bool opcode_matches(const struct opcode *opcode, const char *key)
{
    if (key[0] == opcode->spelling[0] && !strcmp(key, opcode->spelling))
        return true;
    return key[0] == opcode->name[0] && !strncmp(key, opcode->name, opcode->prefix_length) &&
           (!strcmp(key + opcode->prefix_length, opcode->spelling) || !strcmp(key, opcode->name));
}
