#include "sim/memory_system.h"

#define SERVES(scope) {scope, scope, scope}
#define LAST_LEVEL(name)                    \
    {                                       \
        name, SHARED_BY_DEVICE,             \
        {                                   \
            SCOPE_DEV, SCOPE_SYS, SCOPE_SYS \
        }                                   \
    }

static const struct cache_description gcn_caches[CACHE_LEVEL_COUNT] = {
    [CACHE_SCALAR] = {"scalar cache", SHARED_BY_WGP, SERVES(SCOPE_CU)},
    [CACHE_GL0] = {"L1", SHARED_BY_CU, SERVES(SCOPE_CU)},
    [CACHE_GL1] = {NULL, SHARED_BY_ENGINE, SERVES(SCOPE_SE)},
    [CACHE_GL2] = LAST_LEVEL("L2"),
};

static const struct cache_description rdna_caches[CACHE_LEVEL_COUNT] = {
    [CACHE_SCALAR] = {"scalar cache", SHARED_BY_WGP, SERVES(SCOPE_CU)},
    [CACHE_GL0] = {"GL0", SHARED_BY_CU, SERVES(SCOPE_CU)},
    [CACHE_GL1] = {"GL1", SHARED_BY_ENGINE, SERVES(SCOPE_SE)},
    [CACHE_GL2] = LAST_LEVEL("GL2"),
};

/* CDNA5 ISA guide, section 4.1.1. */
static const struct cache_description gfx125x_caches[CACHE_LEVEL_COUNT] = {
    [CACHE_SCALAR] = {"scalar cache", SHARED_BY_WGP, SERVES(SCOPE_CU)},
    [CACHE_GL0] = {"WGP cache", SHARED_BY_WGP, SERVES(SCOPE_CU)},
    [CACHE_GL1] = {"GL1", SHARED_BY_ENGINE, SERVES(SCOPE_SE)},
    [CACHE_GL2] = LAST_LEVEL("GL2"),
};

/* Before GFX12. The first reading that fits an instruction gives its scope; the last fits all. */

enum { LOADS = 1 << 0, STORES = 1 << 1, ATOMICS = 1 << 2, OTHERS = 1 << 3 };
enum { SCALAR_ACCESSES = 1 << 4, SCALAR_OTHERS = 1 << 5 };
enum { ACCESSES = LOADS | STORES | SCALAR_ACCESSES, VECTOR = LOADS | STORES | OTHERS, ANY = 0xff };
enum { GLC = 1 << 0, SLC = 1 << 1, DLC = 1 << 2, SC0 = 1 << 3, SC1 = 1 << 4 };

struct scope_reading {
    uint8_t instructions, bits;
    enum scope scope;
};

/* Every atomic is performed in L2. Together with slc, the other bits mark a nontemporal access. */
static const struct scope_reading glc_readings[] = {
    {ATOMICS, 0, SCOPE_DEV},  {ACCESSES, SLC, SCOPE_CU}, {ACCESSES, GLC, SCOPE_DEV},
    {STORES, DLC, SCOPE_DEV}, {ACCESSES, 0, SCOPE_CU},   {ANY, 0, SCOPE_SYS},
};

static const struct scope_reading gfx942_readings[] = {
    {ATOMICS, SC1, SCOPE_SYS},     {ATOMICS, 0, SCOPE_DEV}, {VECTOR, SC0 | SC1, SCOPE_SYS},
    {VECTOR, SC1, SCOPE_DEV},      {VECTOR, SC0, SCOPE_SE}, {SCALAR_ACCESSES, GLC, SCOPE_DEV},
    {SCALAR_OTHERS, 0, SCOPE_SYS}, {ANY, 0, SCOPE_CU},
};

/* Every spelling is what llc 22 emits for the HSA runtime; tests/litmus/test_lower.py compares them. */

#define FROM_DEV(...) [SCOPE_DEV] = __VA_ARGS__, [SCOPE_SYS] = __VA_ARGS__
#define FROM_SE(...) [SCOPE_SE] = __VA_ARGS__, FROM_DEV(__VA_ARGS__)

#define GCN_BITS .returning = " glc", .is_volatile = {" glc"}, .is_nontemporal = {" glc slc", " glc slc"}
#define GCN_INVALIDATE {"buffer_wbinvl1_vol", "", SCOPE_DEV}
#define GCN_SPELLING(...)                                                               \
    {                                                                                   \
        GCN_BITS, .load = {FROM_DEV(" glc")}, .invalidate = { FROM_DEV({__VA_ARGS__}) } \
    }

#define GFX942_SCOPES {" sc0", " sc0", " sc1", " sc0 sc1"}

#define GL0_INVALIDATE {"buffer_gl0_inv", "", SCOPE_SE}
#define RDNA_INVALIDATES \
    {[SCOPE_SE] = {GL0_INVALIDATE}, FROM_DEV({{"buffer_gl1_inv", "", SCOPE_DEV}, GL0_INVALIDATE})}

#define GFX12_SCOPES {NULL, " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"}
#define GFX12_WRITE_BACK(scope) [scope] = {"global_wb", " scope:" #scope, scope}
#define GFX12_INVALIDATE(scope) [scope] = {{"global_inv", " scope:" #scope, scope}}
#define GFX12_SPELLING(...)                                                                           \
    {                                                                                                 \
        .load = GFX12_SCOPES, .store = GFX12_SCOPES, .rmw = GFX12_SCOPES,                             \
        .returning = " th:TH_ATOMIC_RETURN", .is_volatile = {" scope:SCOPE_SYS", " scope:SCOPE_SYS"}, \
        .is_nontemporal = {" th:TH_LOAD_NT", " th:TH_STORE_NT"}, .write_back = {__VA_ARGS__},         \
        .invalidate = {                                                                               \
            GFX12_INVALIDATE(SCOPE_SE),                                                               \
            GFX12_INVALIDATE(SCOPE_DEV),                                                              \
            GFX12_INVALIDATE(SCOPE_SYS)                                                               \
        }                                                                                             \
    }

const struct memory_system memory_systems[GENERATION_COUNT] = {
    {GENERATION_GFX6, 1, gcn_caches, glc_readings, GCN_SPELLING({"buffer_wbinvl1", "", SCOPE_DEV})},
    {GENERATION_GFX7, 1, gcn_caches, glc_readings, GCN_SPELLING(GCN_INVALIDATE)},
    {GENERATION_GFX9, 1, gcn_caches, glc_readings, GCN_SPELLING(GCN_INVALIDATE)},
    {GENERATION_GFX90A, 1, gcn_caches, glc_readings,
     .spelling = {GCN_BITS, .load = {FROM_SE(" glc")},
                  .write_back = {[SCOPE_SYS] = {"buffer_wbl2", "", SCOPE_SYS}},
                  .invalidate = {[SCOPE_SE] = {GCN_INVALIDATE},
                                 [SCOPE_DEV] = {GCN_INVALIDATE},
                                 [SCOPE_SYS] = {{"buffer_invl2", "", SCOPE_SYS}, GCN_INVALIDATE}}}},
    {GENERATION_GFX942, 1, gcn_caches, gfx942_readings,
     .spelling = {.load = GFX942_SCOPES,
                  .store = GFX942_SCOPES,
                  .rmw = {[SCOPE_SYS] = " sc1"},
                  .returning = " sc0",
                  .is_volatile = {" sc0 sc1", " sc0 sc1"},
                  .is_nontemporal = {" nt", " nt"},
                  .write_back = {[SCOPE_DEV] = {"buffer_wbl2", " sc1", SCOPE_DEV},
                                 [SCOPE_SYS] = {"buffer_wbl2", " sc0 sc1", SCOPE_SYS}},
                  .invalidate = {[SCOPE_SE] = {{"buffer_inv", " sc0", SCOPE_SE}},
                                 [SCOPE_DEV] = {{"buffer_inv", " sc1", SCOPE_DEV}},
                                 [SCOPE_SYS] = {{"buffer_inv", " sc0 sc1", SCOPE_SYS}}}}},
    {GENERATION_GFX10, 2, rdna_caches, glc_readings,
     .spelling = {.load = {[SCOPE_SE] = " glc", FROM_DEV(" glc dlc")},
                  .returning = " glc",
                  .is_volatile = {" glc dlc"},
                  .is_nontemporal = {" slc", " glc slc"},
                  .invalidate = RDNA_INVALIDATES}},
    {GENERATION_GFX11, 2, rdna_caches, glc_readings,
     .spelling = {.load = {FROM_SE(" glc")},
                  .returning = " glc",
                  .is_volatile = {" glc dlc", " dlc"},
                  .is_nontemporal = {" slc dlc", " glc slc dlc"},
                  .invalidate = RDNA_INVALIDATES}},
    {GENERATION_GFX120X, 2, rdna_caches, NULL, GFX12_SPELLING(GFX12_WRITE_BACK(SCOPE_SYS))},
    {GENERATION_GFX125X, 1, gfx125x_caches, NULL,
     GFX12_SPELLING(GFX12_WRITE_BACK(SCOPE_DEV), GFX12_WRITE_BACK(SCOPE_SYS))},
};

const struct memory_system *memory_system_of(const struct target *target)
{
    static const enum generation by_family[FAMILY_COUNT] = {
        [FAMILY_GFX9] = GENERATION_GFX9,       [FAMILY_GFX10_1] = GENERATION_GFX10,
        [FAMILY_GFX10_3] = GENERATION_GFX10,   [FAMILY_GFX11] = GENERATION_GFX11,
        [FAMILY_GFX120X] = GENERATION_GFX120X, [FAMILY_GFX125X] = GENERATION_GFX125X,
    };
    if (target->features & TARGET_GFX942)
        return &memory_systems[GENERATION_GFX942];
    return &memory_systems[target->features & TARGET_GFX90A ? GENERATION_GFX90A : by_family[target->family]];
}

static enum scope scope_of(const struct memory_system *system, const struct instruction *instruction)
{
    if (!system->readings)
        return instruction_scope(instruction);
    enum action action = instruction->opcode->action;
    unsigned class = action == ACTION_ATOMIC  ? ATOMICS
                     : action == ACTION_LOAD  ? LOADS
                     : action == ACTION_STORE ? STORES
                                              : OTHERS;
    if (instruction->opcode->unit == UNIT_SMEM && class != ATOMICS)
        class = class == OTHERS ? SCALAR_OTHERS : SCALAR_ACCESSES;
    static const enum modifier_id modifiers[] = {MODIFIER_GLC, MODIFIER_SLC, MODIFIER_DLC, MODIFIER_SC0,
                                                 MODIFIER_SC1};
    unsigned bits = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(modifiers); i++)
        bits |= (unsigned)instruction_has(instruction, modifiers[i]) << i;
    const struct scope_reading *reading = system->readings;
    while (!(reading->instructions & class) || (reading->bits & ~bits))
        reading++;
    return reading->scope;
}

/* The older cache operations have no scope, and name one level. */
static unsigned levels_maintained(const struct opcode *opcode, unsigned passed)
{
    if (opcode->unit == UNIT_SMEM)
        return CACHE_BIT(CACHE_SCALAR);
    if (opcode->stem == STEM_WBINVL1 || opcode->stem == STEM_GL0_INV)
        return CACHE_BIT(CACHE_GL0);
    if (opcode->stem == STEM_INVL2 || opcode->stem == STEM_WBL2)
        return CACHE_BIT(CACHE_GL2);
    return opcode->stem == STEM_GL1_INV ? CACHE_BIT(CACHE_GL1) : passed;
}

struct cache_effect cache_effect_of(const struct memory_system *system, const struct instruction *instruction,
                                    enum memory_kind kind)
{
    const struct opcode *opcode = instruction->opcode;
    struct cache_effect effect = {scope_of(system, instruction)};
    unsigned path =
        CACHE_BIT(CACHE_GL2) |
        (opcode->unit == UNIT_SMEM ? CACHE_BIT(CACHE_SCALAR) : CACHE_BIT(CACHE_GL0) | CACHE_BIT(CACHE_GL1));
    unsigned passed = 0;
    for (enum cache_level level = 0; level < CACHE_LEVEL_COUNT; level++)
        if (!system->caches[level].name)
            path &= ~CACHE_BIT(level);
        else if (!cache_answers(system, level, kind, effect.scope))
            passed |= CACHE_BIT(level) & path;

    if (opcode->action == ACTION_INVALIDATE || opcode->action == ACTION_WRITE_BACK_INVALIDATE)
        effect.invalidates = levels_maintained(opcode, passed);
    if (opcode->action == ACTION_WRITE_BACK || opcode->action == ACTION_WRITE_BACK_INVALIDATE)
        effect.writes_back = levels_maintained(opcode, passed);
    if (opcode->action >= ACTION_LOAD && opcode->action <= ACTION_ASYNC_FROM_LDS && opcode->unit != UNIT_DS)
        effect.answered_by = path & ~passed;
    return effect;
}
