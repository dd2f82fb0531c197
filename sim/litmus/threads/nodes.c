#include "sim/litmus/threads/nodes.h"

static uint32_t save_register(struct automaton *automaton, uint32_t statement, unsigned index)
{
    unsigned reg = g_array_index(automaton->liveness.registers, uint16_t, index);
    enum register_life life = automaton->surroundings->forgets_registers
                                  ? liveness_at(&automaton->liveness, statement, index)
                                  : REGISTER_LIVE;
    uint32_t *lanes = automaton_register(automaton, reg);
    bool has_lanes = automaton->is_kernel && register_is_vector(reg);
    if (life != REGISTER_LIVE) {
        uint64_t all = has_lanes ? wave_all_lanes(&automaton->wave) : 1;
        FOR_EACH_LANE(lane, life == REGISTER_DEAD ? all : all & wave_exec(&automaton->wave))
            lanes[lane] = 0;
    }
    return has_lanes ? intern(&automaton->vectors, lanes, automaton->wave.lanes * sizeof *lanes) : *lanes;
}

uint32_t node_save(struct automaton *automaton, uint32_t statement, uint32_t parent,
                   const struct reply *reply)
{
    static const struct future nothing;
    uint32_t *words = automaton->words, count = automaton->liveness.registers->len;
    bool has_ended = statement >= automaton->program->statement_count;
    statement = MIN(statement, automaton->program->statement_count);
    words[NODE_STATEMENT] = statement;
    words[NODE_MODE] = automaton->wave.mode;
    words[NODE_CLUSTER] = automaton->wave.cluster_status;
    words[NODE_UNWAITED] = has_ended ? 0 : automaton->unwaited;
    words[NODE_MEMORY] = store_close(&automaton->private_memory);
    if (has_ended && !automaton->surroundings->observes_memory)
        words[NODE_MEMORY] = automaton->private_memory.store = EMPTY_STORE;
    /* Downwards, since vector registers go by EXEC, which is dead at the end. */
    for (unsigned i = count; i-- > 0;)
        words[NODE_REGISTERS + i] = save_register(automaton, statement, i);
    bool is_new;
    uint32_t node =
        intern_noting(&automaton->nodes, words, (NODE_REGISTERS + count) * sizeof *words, &is_new);
    const struct future *guess = automaton->sites[statement].future;
    if (is_new)
        *node_note(automaton, node) =
            (struct node_note){NULL, guess ? guess : &nothing, statement, parent, reply};
    automaton->loaded = node;
    return node;
}

uint32_t node_load(struct automaton *automaton, uint32_t node)
{
    const uint32_t *words = intern_entry(&automaton->nodes, node);
    const GArray *registers = automaton->liveness.registers;
    for (unsigned i = 0; i < registers->len && automaton->loaded != node; i++) {
        unsigned reg = g_array_index(registers, uint16_t, i);
        uint32_t word = words[NODE_REGISTERS + i], *lanes = automaton_register(automaton, reg);
        if (automaton->is_kernel && register_is_vector(reg))
            memcpy(lanes, intern_entry(&automaton->vectors, word), automaton->wave.lanes * sizeof *lanes);
        else
            *lanes = word;
    }
    automaton->wave.mode = words[NODE_MODE];
    automaton->wave.cluster_status = words[NODE_CLUSTER];
    automaton->unwaited = words[NODE_UNWAITED];
    store_close(&automaton->private_memory);
    automaton->private_memory.store = words[NODE_MEMORY];
    automaton->loaded = NO_NODE;
    return words[NODE_STATEMENT];
}
