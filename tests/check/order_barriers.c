#include "tests/check/rule_cases.h"

/* v1 is the work-item's own word, v2 that of one in the next wave, and s4 the wave's first work-item. */
#define IDS "v_lshlrev_b32 v1, 2, v0|v_xor_b32 v2, 0x80, v1|v_readfirstlane_b32 s4, v0|"
#define COUNT "s_load_b32 s5, s[0:1], 0|s_wait_kmcnt 0|"
#define SIGNAL "s_barrier_signal -1"
#define PAST "|s_barrier_wait -1|"
#define BARRIER SIGNAL PAST
#define FAULT(words) SIGNAL " ; " words PAST
#define STORE_FAULT FAULT("barrier-lds-store error")
#define STORE "ds_store_b32 v1, v0|"
#define LOAD "ds_load_b32 v4, v2|s_wait_dscnt 0|"
#define IF_FIRST_WAVE(label) "s_cmp_eq_u32 s4, 0|s_cbranch_scc0 " label "|"
#define AGAIN(label) "s_add_co_u32 s6, s6, 1|s_cmp_lt_u32 s6, s5|s_cbranch_scc1 " label "|"
#define END "s_endpgm"

RULE_CASES(waves_with_roles,
           /* Two ifs in a row. */
           {NULL, IDS IF_FIRST_WAVE("on") STORE STORE_FAULT
            "on: s_cmp_eq_u32 s4, 0|s_cbranch_scc1 out|" BARRIER LOAD "out: " END},
           /* The consumer's first barrier is the producer's first, at which nothing is in flight. */
           {NULL, IDS IF_FIRST_WAVE("other") BARRIER STORE BARRIER
            "s_wait_dscnt 0|" BARRIER END "|other: " BARRIER LOAD BARRIER BARRIER LOAD END},
           /* A value that all waves share sends them all the same way. */
           {NULL, IDS COUNT "s_cmp_eq_u32 s5, 0|s_cbranch_scc0 other|" STORE BARRIER END
                            "|other: " BARRIER LOAD END},
           {NULL, IDS
            "global_load_b32 v5, v1, s[0:1]|s_wait_loadcnt 0|v_readfirstlane_b32 s5, v5|s_cmp_eq_u32 s5, 0|"
            "s_cbranch_scc0 other|" STORE STORE_FAULT END "|other: " BARRIER LOAD END},
           /* Two copies of a loop end on the same trip, so the last load never meets a store. */
           {NULL,
            IDS COUNT "s_mov_b32 s6, 0|" IF_FIRST_WAVE("b") "a: " STORE BARRIER "s_wait_dscnt 0|" AGAIN("a")
                BARRIER END "|b: " BARRIER AGAIN("b") BARRIER LOAD END},
           {NULL, IDS COUNT "s_mov_b32 s6, 0|" IF_FIRST_WAVE("b") "a: " STORE STORE_FAULT
                                                                  "s_wait_dscnt 0|" AGAIN("a") BARRIER END
            "|b: " BARRIER AGAIN("b") LOAD BARRIER END},
           /* The first wave runs a barrier behind the others, so its load meets their store. */
           {NULL, IDS COUNT "s_mov_b32 s6, 0|top: " STORE BARRIER
                            "s_wait_dscnt 0|" BARRIER LOAD BARRIER AGAIN("top") END},
           {NULL, IDS COUNT "s_mov_b32 s6, 0|" IF_FIRST_WAVE("top") BARRIER
            "top: " STORE STORE_FAULT "s_wait_dscnt 0|" BARRIER LOAD BARRIER AGAIN("top") END},
           /* The barrier is in a subroutine, and each call of it goes back to its own caller. */
           {NULL,
            IDS STORE "s_call_b64 s[20:21], meet|" LOAD END "|meet: " STORE_FAULT "s_setpc_b64 s[20:21]"},
           {NULL, IDS STORE "s_call_b64 s[20:21], meet|s_wait_dscnt 0|s_call_b64 s[20:21], meet|" LOAD END
                            "|meet: " BARRIER "s_setpc_b64 s[20:21]"})

#define SETTLE "s_wait_alu depctr_sa_sdst(0)|"
#define RING(first, step, ahead, signal)                                                                \
    IDS COUNT "s_mov_b32 s6, 0|s_mov_b32 s8, " first "|top: v_lshl_add_u32 v6, s8, 12, v2|" step SETTLE \
              "v_lshl_add_u32 v7, " ahead ", 12, v1|ds_store_b32 v7, v0|" signal "ds_load_b32 v4, v6|"  \
              "s_wait_dscnt 0|" BARRIER AGAIN("top") END
#define WRAP(size) "s_add_co_u32 s8, s8, 1|" SETTLE "s_cmp_eq_u32 s8, " size "|s_cselect_b32 s8, 0, s8|"

RULE_CASES(
    addresses_in_each_lane, {NULL, RING("0", "s_xor_b32 s8, s8, 1|", "s8", BARRIER)},
    {NULL, RING("0", WRAP("5"), "s8", BARRIER)}, {NULL, RING("0", WRAP("1"), "s8", STORE_FAULT)},
    {NULL, RING("1", "s_and_b32 s8, s6, 1|", "s8", BARRIER)},
    {NULL, RING("3", "s_and_b32 s8, s6, 3|", "s8", BARRIER)},
    {NULL, RING("1", "s_and_b32 s8, s6, 2|", "s8", STORE_FAULT)},
    /* The two meet only on a late trip. */
    {NULL, RING("0", "s_add_co_u32 s8, s8, 1|" SETTLE "s_min_u32 s8, s8, 20|", "s8", STORE_FAULT)},
    /* A wave's own accesses keep their order. */
    {NULL, IDS STORE BARRIER "ds_load_b32 v4, v1"},
    /* Only the first wave stores, and the others' words are not its own. */
    {NULL,
     IDS "v_cmpx_gt_u32 32, v0|" STORE "s_mov_b32 exec_lo, -1|" BARRIER "ds_load_b32 v4, v1 offset:128"},
    {NULL,
     IDS "v_cmpx_gt_u32 33, v0|" STORE "s_mov_b32 exec_lo, -1|" STORE_FAULT "ds_load_b32 v4, v1 offset:128"},
    {NULL, IDS "v_add_nc_u32 v1, 0xf00000, v1|v_add_nc_u32 v2, 0xf00000, v2|" STORE BARRIER LOAD},
    {NULL, IDS "ds_add_u32 v1, v0|" BARRIER "ds_add_u32 v2, v0"},
    {NULL, IDS "ds_add_u32 v1, v0|" STORE_FAULT "ds_max_u32 v2, v0"},
    /* The last trip reads ahead, for nothing. */
    {NULL,
     IDS COUNT "top: s_wait_dscnt 0|v_add_f32 v5, v5, v4|ds_load_b32 v4, v2|" AGAIN("top") BARRIER STORE END},
    {NULL, IDS COUNT "top: s_wait_dscnt 0|v_add_f32 v5, v5, v4|ds_load_b32 v4, v2|" AGAIN("top")
               FAULT("barrier-lds-read warning") STORE "s_wait_dscnt 0|v_add_f32 v5, v5, v4|" END},
    /* With rows, it is not known which wave has which work-items. */
    {NULL, "k: v_bfe_u32 v1, v0, 10, 10|v_lshlrev_b32 v1, 2, v1|" STORE STORE_FAULT "ds_load_b32 v4, v1|" END
           "|.amdhsa_kernel k|.amdhsa_system_vgpr_workitem_id 1|.amdhsa_next_free_vgpr 8|.end_amdhsa_kernel"})

#define SOURCES_READ "s_wait_alu depctr_vm_vsrc(0)|"
#define ASYNC_LOAD "global_load_async_to_lds_b32 v1, v1, s[0:1]"
#define ASYNC_STORE "global_store_async_from_lds_b32 v1, v1, s[2:3]"
/* Rows of 128 bytes from LDS byte 0; `flags` is the first word of the second group. */
#define TILE(flags, rows) \
    "s_mov_b64 s[8:9], 1|s_mov_b32 s12, " flags "|s_mov_b32 s15, 0x200000|s_mov_b32 s16, " rows "|"
#define TENSOR_LOAD "tensor_load_to_lds s[8:11], s[12:19]|"
#define READ_AT(offset) "v_mov_b32 v3, 0|ds_load_b128 v[4:7], v3 offset:" offset

RULE_CASES(
    copies, {"gfx1250", IDS ASYNC_LOAD "|" ASYNC_LOAD " ; lds-copy error s_wait_asynccnt 0"},
    {"gfx1250", IDS ASYNC_LOAD "|" ASYNC_LOAD " offset:4096"}, {"gfx1250", IDS ASYNC_STORE "|" ASYNC_STORE},
    {"gfx1250", IDS STORE ASYNC_STORE " ; lds-copy error s_wait_dscnt 0"},
    {"gfx1250", IDS "ds_load_b32 v4, v1|" ASYNC_LOAD " ; lds-copy warning s_wait_dscnt 0"},
    {"gfx1250",
     IDS ASYNC_LOAD "|" FAULT("barrier-lds-store error s_wait_asynccnt 0") "s_wait_asynccnt 0|" LOAD},
    {"gfx1250", IDS ASYNC_STORE
     "|" FAULT("barrier-lds-read error s_wait_asynccnt 0") "s_wait_asynccnt 0|ds_store_b32 v2, v0"},
    {"gfx1250", IDS ASYNC_LOAD "|" FAULT("barrier-lds-store warning") "s_wait_asynccnt 0|ds_load_b32 v4, v9"},
    {"gfx1250", IDS BARRIER LOAD ASYNC_LOAD " ; missing-barrier warning"},
    {"gfx1250", IDS ASYNC_LOAD "|" SOURCES_READ "ds_atomic_async_barrier_arrive_b64 v9|" SOURCES_READ
                               "ds_load_b128 v[4:7], v1 ; lds-copy error"},
    {"gfx1250", TILE("0x20000", "2") TENSOR_LOAD TENSOR_LOAD READ_AT("256")},
    {"gfx1250", TILE("0x20000", "2") TENSOR_LOAD READ_AT("240") " ; lds-copy error s_wait_tensorcnt 0"},
    /* 16 bytes of padding after each 128. */
    {"gfx1250", TILE("0x7120000", "2") TENSOR_LOAD READ_AT("128")},
    {"gfx1250", TILE("0x7120000", "2") TENSOR_LOAD READ_AT("256") " ; lds-copy error"},
    /* At most 3 rows. */
    {"gfx1250", "s_and_b32 s5, s5, 3|" TILE("0x20000", "s5") TENSOR_LOAD READ_AT("384")},
    {"gfx1250",
     "s_and_b32 s5, s5, 3|" TILE("0x20000", "s5") TENSOR_LOAD READ_AT("368") " ; lds-copy warning"},
    /* The copy arrives at a barrier in LDS, which the wave polls. */
    {"gfx1250",
     TILE("0x60000", "2") TENSOR_LOAD "v_mov_b32 v3, 0|ds_load_b32 v8, v3 offset:4096|" READ_AT("0")})

#define NAMED(id) "s_barrier_signal " id "|s_barrier_wait " id "|"

RULE_CASES(
    signals_and_waits, {NULL, SIGNAL "|" SIGNAL " ; barrier-pairing error" PAST END},
    {NULL, "s_cbranch_scc1 on|" SIGNAL "|on: s_barrier_wait -1 ; barrier-pairing error"},
    {NULL, COUNT SIGNAL "|top: s_barrier_wait -1|" SIGNAL "|" AGAIN("top") "s_barrier_wait -1"},
    {NULL, "s_cmp_eq_u32 s9, 0|s_cbranch_scc1 on|" SIGNAL "|on: s_cmp_eq_u32 s9, 0|s_cbranch_scc1 out" PAST
           "out: " END},
    /* One wave signals for the workgroup. */
    {"gfx1250", IDS IF_FIRST_WAVE("on") "s_barrier_signal -3|on: s_barrier_wait -3"},
    {"gfx1250",
     "s_barrier_signal_isfirst -1" PAST "s_cbranch_scc0 on|s_barrier_signal -3|on: s_barrier_wait -3"},
    {"gfx1250", NAMED("-3") "s_barrier_wait -3 ; barrier-pairing error"},
    {"gfx1250", "s_barrier_signal 1|s_barrier_wait 1 ; barrier-pairing error"},
    {"gfx1250", "s_barrier_join 1|s_barrier_signal 2|s_barrier_wait 1 ; barrier-pairing error"},
    {"gfx1250",
     "s_barrier_join 1|s_barrier_signal 1|s_barrier_signal 1 ; barrier-pairing warning|s_barrier_wait 1"},
    {"gfx1250", "s_mov_b32 m0, 0x40002|s_barrier_join m0|s_barrier_signal m0|s_barrier_wait 1"},
    /* The producer only arrives. */
    {"gfx1250", IDS IF_FIRST_WAVE("other") STORE "s_barrier_signal 1 ; barrier-lds-store error|" END
                                                 "|other: s_barrier_join 1|" NAMED("1") LOAD END},
    {"gfx1250", IDS IF_FIRST_WAVE("other") STORE "s_barrier_signal 2|s_wait_dscnt 0|s_barrier_signal 1|" END
                                                 "|other: s_barrier_join 1|" NAMED("1") LOAD END})

#define INVALIDATE "global_inv scope:SCOPE_DEV|"
#define READ "global_load_b32 v6, v2, s[2:3]"
#define POINTER "s_load_b64 s[2:3], s[0:1], 0|s_wait_kmcnt 0|"

RULE_CASES(
    global_memory_at_barriers,
    {NULL, INVALIDATE FAULT("barrier-invalidate warning s_wait_loadcnt 0") "global_inv scope:SCOPE_SE|" READ},
    {NULL, INVALIDATE BARRIER INVALIDATE READ}, {NULL, INVALIDATE BARRIER READ " scope:SCOPE_DEV"},
    {NULL, "global_inv scope:SCOPE_SE|" BARRIER READ},
    {NULL, IDS POINTER "global_store_b32 v1, v0, s[2:3]|" FAULT("barrier-global-store warning") READ},
    {NULL, IDS POINTER "global_store_b32 v1, v0, s[2:3] offset:4096|" BARRIER READ})
