/* Every entry is what llc 22 emits for the HSA runtime; tests/litmus/test_lower.py compares them. */
#include "sim/lower/generations.h"

#define FROM_AGENT(...) [REACH_AGENT] = __VA_ARGS__, [REACH_SYSTEM] = __VA_ARGS__
#define FROM_WORKGROUP(...) [REACH_WORKGROUP] = __VA_ARGS__, FROM_AGENT(__VA_ARGS__)

/* Up to gfx90a the caches differ only in how they are invalidated. */
#define GCN_BITS .returning = " glc", .is_volatile = {" glc"}, .is_nontemporal = {" glc slc", " glc slc"}
#define GCN_INVALIDATE {"buffer_wbinvl1_vol", "", SCOPE_DEV}

#define GFX942_SCOPES \
    {[REACH_CU] = " sc0", [REACH_WORKGROUP] = " sc0", [REACH_AGENT] = " sc1", [REACH_SYSTEM] = " sc0 sc1"}

#define GL0_INVALIDATE {"buffer_gl0_inv", "", SCOPE_SE}
#define RDNA_INVALIDATES \
    {[REACH_WORKGROUP] = {GL0_INVALIDATE}, FROM_AGENT({{"buffer_gl1_inv", "", SCOPE_DEV}, GL0_INVALIDATE})}

#define GFX12_CACHE(mnemonic, scope) {mnemonic, " scope:" #scope, scope}
#define GFX12_BITS(...)                                                                                 \
    .load = __VA_ARGS__, .store = __VA_ARGS__, .rmw = __VA_ARGS__, .returning = " th:TH_ATOMIC_RETURN", \
    .is_volatile = {" scope:SCOPE_SYS", " scope:SCOPE_SYS"},                                            \
    .is_nontemporal = {" th:TH_LOAD_NT", " th:TH_STORE_NT"}
#define GFX12_WIDE_SCOPES [REACH_AGENT] = " scope:SCOPE_DEV", [REACH_SYSTEM] = " scope:SCOPE_SYS"
#define GFX12_WIDE_INVALIDATES                                                 \
    [REACH_AGENT] = {GFX12_CACHE("global_inv", SCOPE_DEV)}, [REACH_SYSTEM] = { \
                                                                GFX12_CACHE("global_inv", SCOPE_SYS)}

const struct generation_table generation_tables[GENERATION_COUNT] =
    {
        [GENERATION_GFX6] =
            {
                GCN_BITS,
                .load = {FROM_AGENT(" glc")},
                .invalidate = {FROM_AGENT({{"buffer_wbinvl1", "", SCOPE_DEV}})},
            },
        [GENERATION_GFX7] = {GCN_BITS, .load = {FROM_AGENT(" glc")},
                             .invalidate = {FROM_AGENT({GCN_INVALIDATE})}},
        [GENERATION_GFX9] = {GCN_BITS, .load = {FROM_AGENT(" glc")},
                             .invalidate = {FROM_AGENT({GCN_INVALIDATE})}},
        [GENERATION_GFX90A] =
            {
                GCN_BITS,
                .load = {FROM_WORKGROUP(" glc")},
                .write_back = {[REACH_SYSTEM] = {"buffer_wbl2", "", SCOPE_SYS}},
                .invalidate = {[REACH_WORKGROUP] = {GCN_INVALIDATE},
                               [REACH_AGENT] = {GCN_INVALIDATE},
                               [REACH_SYSTEM] = {{"buffer_invl2", "", SCOPE_SYS}, GCN_INVALIDATE}},
            },
        [GENERATION_GFX942] =
            {
                .load = GFX942_SCOPES,
                .store = GFX942_SCOPES,
                .rmw = {[REACH_SYSTEM] = " sc1"},
                .returning = " sc0",
                .is_volatile = {" sc0 sc1", " sc0 sc1"},
                .is_nontemporal = {" nt", " nt"},
                .write_back = {[REACH_AGENT] = {"buffer_wbl2", " sc1", SCOPE_DEV},
                               [REACH_SYSTEM] = {"buffer_wbl2", " sc0 sc1", SCOPE_SYS}},
                .invalidate = {[REACH_WORKGROUP] = {{"buffer_inv", " sc0", SCOPE_SE}},
                               [REACH_AGENT] = {{"buffer_inv", " sc1", SCOPE_DEV}},
                               [REACH_SYSTEM] = {{"buffer_inv", " sc0 sc1", SCOPE_SYS}}},
            },
        [GENERATION_GFX10] =
            {
                .load = {[REACH_WORKGROUP] = " glc", FROM_AGENT(" glc dlc")},
                .returning = " glc",
                .is_volatile = {" glc dlc"},
                .is_nontemporal = {" slc", " glc slc"},
                .invalidate = RDNA_INVALIDATES,
            },
        [GENERATION_GFX11] =
            {
                .load = {FROM_WORKGROUP(" glc")},
                .returning = " glc",
                .is_volatile = {" glc dlc", " dlc"},
                .is_nontemporal = {" slc dlc", " glc slc dlc"},
                .invalidate = RDNA_INVALIDATES,
            },
        [GENERATION_GFX120X] =
            {
                GFX12_BITS({[REACH_WORKGROUP] = " scope:SCOPE_SE", GFX12_WIDE_SCOPES}),
                .write_back = {[REACH_SYSTEM] = GFX12_CACHE("global_wb", SCOPE_SYS)},
                .invalidate = {[REACH_WORKGROUP] = {GFX12_CACHE("global_inv", SCOPE_SE)},
                               GFX12_WIDE_INVALIDATES},
            },
        /* The CUs of a WGP share their vector cache here, so a workgroup needs waits but no cache operation.
         */
        [GENERATION_GFX125X] =
            {
                GFX12_BITS({GFX12_WIDE_SCOPES}),
                .write_back = {[REACH_AGENT] = GFX12_CACHE("global_wb", SCOPE_DEV),
                               [REACH_SYSTEM] = GFX12_CACHE("global_wb", SCOPE_SYS)},
                .invalidate = {GFX12_WIDE_INVALIDATES},
            },
};

static enum generation generation_of(const struct target *target)
{
    static const enum generation by_family[FAMILY_COUNT] = {
        [FAMILY_GFX9] = GENERATION_GFX9,       [FAMILY_GFX10_1] = GENERATION_GFX10,
        [FAMILY_GFX10_3] = GENERATION_GFX10,   [FAMILY_GFX11] = GENERATION_GFX11,
        [FAMILY_GFX120X] = GENERATION_GFX120X, [FAMILY_GFX125X] = GENERATION_GFX125X,
    };
    if (target->features & TARGET_GFX942)
        return GENERATION_GFX942;
    return target->features & TARGET_GFX90A ? GENERATION_GFX90A : by_family[target->family];
}

struct lowering lowering_for(const struct target *target, const struct function *function)
{
    struct descriptor descriptor = function ? function->descriptor : descriptor_default();
    struct lowering lowering = {.generation = generation_of(target), .target = target};
    if (lowering.generation >= GENERATION_GFX10)
        lowering.spans_cus = descriptor.field[DESCRIPTOR_WGP_MODE];
    else if (lowering.generation >= GENERATION_GFX90A)
        lowering.spans_cus = descriptor.field[DESCRIPTOR_TG_SPLIT];
    return lowering;
}

bool lowering_named(struct span name, struct lowering *lowering)
{
    static const char *const older[] = {"gfx6",   "gfx600", "gfx601", "gfx602", "gfx7",   "gfx700",
                                        "gfx701", "gfx702", "gfx703", "gfx704", "gfx705", "gfx8",
                                        "gfx801", "gfx802", "gfx803", "gfx805", "gfx810"};
    static const char *const families[][2] = {
        {"gfx9", "gfx900"}, {"gfx10", "gfx1030"}, {"gfx11", "gfx1100"}, {"gfx12", "gfx1201"}};
    for (size_t i = 0; i < G_N_ELEMENTS(older); i++)
        if (span_is(name, older[i])) {
            *lowering = (struct lowering){
                .generation = g_str_has_prefix(older[i], "gfx6") ? GENERATION_GFX6 : GENERATION_GFX7,
                .target = target_find(span_of("gfx900")),
            };
            return true;
        }
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (span_is(name, families[i][0]))
            name = span_of(families[i][1]);
    const struct target *target = target_find(name);
    if (target)
        *lowering = lowering_for(target, NULL);
    return target != NULL;
}
