#include "tests/check/rule_cases.h"

#define IDS "v_lshlrev_b32 v1, 2, v0|v_xor_b32 v2, 0x80, v1|"
#define SIGNAL "s_barrier_signal -1"
#define PAST "|s_barrier_wait -1|"
#define BARRIER SIGNAL PAST
#define STORE_FAULT SIGNAL " ; barrier-lds-store error" PAST
#define DATA "global_store_b32 v1, v0, s[0:1]|"
#define FLAG "global_store_b32 v3, v4, s[2:3] scope:SCOPE_DEV"
#define SYS_STORE "global_store_b32 v3, v4, s[2:3] scope:SCOPE_SYS"

RULE_CASES(sys_store,
           {NULL, "s_load_b32 s4, s[0:1], 0|" DATA SYS_STORE
                  " ; sys-store error s_wait_storecnt 0 / s_wait_kmcnt 0"},
           {NULL, DATA "s_wait_storecnt 0|ds_store_b32 v0, v1|v_nop|" SYS_STORE},
           {NULL, DATA "global_atomic_add_u32 v3, v4, s[2:3] scope:SCOPE_SYS"},
           {NULL, "global_load_b32 v9, v0, s[0:1]|" SYS_STORE
                  " ; sys-store error|v_mov_b32 v8, v9 ; missing-wait error"},
           {NULL, "s_load_b32 s4, s[0:1], 0|" SYS_STORE
                  " ; sys-store warning s_wait_kmcnt 0|s_wait_storecnt 0|" SYS_STORE},
           {"gfx1250", DATA SYS_STORE})

RULE_CASES(
    lds_at_barriers, {NULL, IDS "ds_store_b32 v1, v0|" BARRIER "s_endpgm"},
    {NULL,
     IDS "ds_store_b32 v1, v0|" SIGNAL " ; barrier-lds-store error|s_wait_dscnt 0" PAST "ds_load_b32 v4, v2"},
    {NULL, IDS "ds_store_b32 v1, v0|" BARRIER "s_wait_dscnt 0|" BARRIER "ds_load_b32 v4, v2"},
    {NULL, IDS "ds_store_b32 v1, v0|" STORE_FAULT "ds_load_b32 v4, v2|s_wait_dscnt 0|" BARRIER
               "ds_load_b32 v4, v2"},
    {NULL, IDS "ds_store_b32 v1, v0 offset:4096|" BARRIER "ds_load_b32 v4, v2"},
    {NULL, IDS "ds_store_b32 v1, v0 offset:4092|" STORE_FAULT "ds_load_b32 v4, v2"},
    {NULL,
     IDS "ds_store_b32 v1, v0 offset:8192|" STORE_FAULT "ds_load_2addr_stride64_b32 v[4:5], v2 offset1:32"},
    {NULL, IDS "ds_store_b32 v1, v0|ds_store_b32 v1, v0 offset:4096|" SIGNAL
               " ; barrier-lds-store error s_wait_dscnt 1" PAST "ds_load_b32 v4, v2"},
    {NULL, "k: " IDS "ds_store_b32 v1, v0 offset:1024|" BARRIER
           "ds_load_b32 v4, v2|s_endpgm|.amdgpu_metadata|amdhsa.kernels:|"
           "  - .args:|      - .name: other|    .max_flat_workgroup_size: 256|    .name: k|  - .name: other| "
           "   .max_flat_workgroup_size: 512|.end_amdgpu_metadata"},
    {NULL, "v_lshlrev_b32 v1, 3, v0|ds_store_b32 v1, v0|" BARRIER "ds_load_b32 v4, v1 offset:4"},
    {NULL, "ds_store_b32 v7, v0|" STORE_FAULT "ds_load_b32 v4, v7 offset:4096"},
    {NULL, "s_load_b32 s4, s[0:1], 0|s_wait_kmcnt 0|v_lshl_add_u32 v1, v0, 2, s4|ds_store_b32 v1, v0|" BARRIER
           "ds_load_b32 v4, v1 offset:4096"},
    {NULL, IDS "top: ds_store_b32 v1, v0|" STORE_FAULT
               "ds_load_b32 v4, v2 offset:4096|s_wait_dscnt 0|v_add_nc_u32 v1, 64, v1|s_cbranch_scc1 top"},
    /* Lanes outside the branch keep the first address. */
    {NULL, IDS
     "s_and_saveexec_b32 s4, vcc_lo|v_mov_b32 v1, 8192|s_mov_b32 exec_lo, s4|ds_store_b32 v1, v0|" STORE_FAULT
     "ds_load_b32 v4, v2"},
    {NULL, IDS "s_cbranch_scc1 consumer|ds_store_b32 v1, v0|" STORE_FAULT "s_endpgm|consumer: " BARRIER
               "ds_load_b32 v4, v2"},
    {NULL, IDS "flat_store_b32 v[6:7], v0|" SIGNAL " ; barrier-lds-store warning" PAST "ds_load_b32 v4, v2"},
    {NULL, IDS "ds_load_b32 v4, v2|" BARRIER "ds_load_b32 v5, v1"},
    {NULL, IDS "ds_load_b32 v4, v2|" BARRIER "ds_store_b32 v1, v0 offset:4096"},
    {NULL, IDS "ds_bpermute_b32 v4, v2, v0|" BARRIER "ds_store_b32 v1, v0"},
    {"gfx942", IDS "ds_write_b32 v1, v0|s_barrier ; barrier-lds-store error s_waitcnt lgkmcnt(0)|ds_read_b32 "
                   "v4, v2 offset:256"},
    /* With 64 lanes, the neighbour is in the same wave. */
    {"gfx942", IDS "ds_write_b32 v1, v0|s_barrier|ds_read_b32 v4, v2"})

RULE_CASES(
    global_stores_at_barriers,
    {NULL, DATA SIGNAL " ; barrier-global-store warning s_wait_storecnt 0" PAST
                       "global_atomic_add_u32 v3, v4, s[2:3] scope:SCOPE_DEV"},
    {NULL, DATA BARRIER "global_store_b32 v3, v4, s[2:3] scope:SCOPE_SE"},
    {NULL,
     "k: ds_load_b128 v[1:4], v0|s_mov_b64 s[0:1], 0|s_mov_b64 s[2:3], 0|s_wait_dscnt 0|" DATA BARRIER FLAG
     "|s_endpgm|.amdhsa_kernel k|.amdhsa_workgroup_processor_mode 0|.end_amdhsa_kernel"},
    {"gfx1100", DATA "s_waitcnt vmcnt(0)|s_barrier ; barrier-global-store warning s_waitcnt_vscnt "
                     "null, 0|global_atomic_add_u32 v3, v4, s[2:3]"},
    {"gfx1100", "top: s_barrier|global_atomic_add_u32 v3, v4, s[2:3]|s_cbranch_scc1 top"},
    {"gfx1100", "global_atomic_add_u32 v1, v0, s[0:1]|s_barrier ; barrier-global-store "
                "warning|global_atomic_add_u32 v3, v4, s[2:3]"},
    {"gfx942", "global_store_dword v1, v0, s[0:1]|s_barrier|global_atomic_add v3, v4, s[2:3]"})

#define COPY "buffer_load_dword v9, s[8:11], 0 offen lds|"

RULE_CASES(copies_into_lds,
           {"gfx942", IDS "s_mov_b32 m0, 0|s_nop 0|" COPY
                          "ds_read_b32 v4, v1 ; lds-copy error s_waitcnt vmcnt(0)|ds_read_b32 v5, v1"},
           {"gfx942", IDS "s_movk_i32 m0, 0x1000|s_nop 0|" COPY "ds_read_b32 v4, v1"},
           {"gfx942", IDS "s_mov_b32 m0, 0|s_nop 0|" COPY "s_movk_i32 m0, 0x1000|s_nop 0|" COPY
                          "ds_read_b32 v4, v1 ; lds-copy error s_waitcnt vmcnt(1)"},
           {"gfx942", IDS "s_mov_b32 m0, s20|s_nop 0|" COPY "ds_write_b32 v1, v4 ; lds-copy warning"},
           /* LLVM 22 counts such a load on lgkmcnt too, and so emits this wait, which proves nothing. */
           {"gfx942", "ds_read_b32 v4, v1|global_load_lds_dword v0, s[0:1]|s_waitcnt lgkmcnt(1)|v_mov_b32 "
                      "v5, v4 ; missing-wait error"},
           {"gfx1250", IDS "tensor_load_to_lds s[0:3], s[4:11]|s_wait_asynccnt 0|ds_load_b32 v4, v1 ; "
                           "lds-copy warning s_wait_tensorcnt 0"},
           {"gfx1250", IDS "global_store_async_from_lds_b32 v9, v1, s[0:1]|ds_load_b32 v4, v1|ds_store_b32 "
                           "v1, v0 ; lds-copy error"})

#define POLL(load) "poll: " load "|s_wait_loadcnt 0|v_cmp_eq_u32 vcc_lo, 0, v5|s_cbranch_vccnz poll|"
#define FLAG_LOAD "global_load_b32 v5, v0, s[0:1] scope:SCOPE_DEV"
#define SWAP "global_atomic_cmpswap_b32 v5, v0, v[2:3], s[0:1] th:TH_ATOMIC_RETURN scope:SCOPE_DEV"
#define READ "global_load_b32 v6, v0, s[2:3]"

RULE_CASES(
    release_and_acquire,
    {NULL, "global_wb scope:SCOPE_SYS|" FLAG " ; release-write-back error s_wait_storecnt 0|" FLAG},
    {NULL, "global_wb scope:SCOPE_SYS|" DATA},
    {"gfx942",
     "buffer_wbl2 sc1|global_store_dword v3, v4, s[2:3] sc1 ; release-write-back warning s_waitcnt vmcnt(0)"},
    {NULL, POLL(FLAG_LOAD) "global_inv scope:SCOPE_SE|" READ
                           " ; acquire-invalidate warning global_inv scope:SCOPE_DEV"},
    {NULL, POLL(FLAG_LOAD) READ " scope:SCOPE_DEV"}, {NULL, POLL(SWAP) READ " ; acquire-invalidate warning"},
    {NULL, POLL("v_mov_b32 v3, v5|v_add_f32 v2, 1.0, v5|" SWAP) READ},
    {NULL, POLL("v_add_nc_u32 v0, 4, v0|" FLAG_LOAD) READ},
    {NULL, "poll: " FLAG_LOAD "|s_wait_loadcnt 0|s_sub_co_u32 s4, s4, 1|s_cbranch_scc0 poll|" READ},
    {NULL, "s_branch test|back: s_branch on|test: " FLAG_LOAD
           "|s_wait_loadcnt 0|v_cmp_eq_u32 vcc_lo, 0, v5|s_cbranch_vccnz back|on: " READ},
    /* The load chooses an arm that stands apart from the rest of a counted loop. */
    {NULL, "s_branch top|latch: s_sub_co_u32 s4, s4, 1|s_cbranch_scc1 done|top: " FLAG_LOAD
           "|s_wait_loadcnt 0|v_cmp_eq_u32 vcc_lo, 0, v5|s_cbranch_vccnz latch|s_branch far|done: " READ
           "|s_endpgm|far: v_nop|s_branch far_latch|far_latch: s_branch top"},
    {NULL, "outer: s_nop 0|" POLL(FLAG_LOAD) READ
     " ; acquire-invalidate warning|s_wait_loadcnt 0|s_cbranch_scc1 outer"},
    /* It decides only which lanes take part in an arm. */
    {NULL, "top: " FLAG_LOAD "|s_wait_loadcnt 0|s_mov_b32 s8, exec_lo|v_cmpx_eq_u32 0, v5|v_nop|"
           "s_or_b32 exec_lo, exec_lo, s8|v_add_nc_u32 v7, 1, v7|v_cmp_eq_u32 vcc_lo, 9, v7|s_or_b32 s9, s9, "
           "vcc_lo|"
           "s_wait_alu 0|s_and_not1_b32 exec_lo, exec_lo, s9|s_cbranch_execnz top|" READ},
    {NULL, READ "|global_inv scope:SCOPE_DEV"},
    /* A workgroup's acquire is not the flag's. */
    {NULL, FLAG_LOAD "|global_inv scope:SCOPE_SE"},
    {NULL, FLAG_LOAD "|global_inv scope:SCOPE_DEV ; acquire-early warning s_wait_loadcnt 0"},
    {"gfx90a",
     "global_load_dword v5, v0, s[0:1] glc|buffer_wbinvl1_vol ; acquire-early warning s_waitcnt vmcnt(0)"},
    {"gfx942",
     "global_load_dword v5, v0, s[0:1] sc1|buffer_inv sc1 ; acquire-early warning s_waitcnt vmcnt(0)"},
    {"gfx1030", "global_load_dword v5, v0, s[0:1] glc dlc|buffer_gl0_inv ; acquire-early warning s_waitcnt "
                "vmcnt(0)|buffer_gl1_inv"})

RULE_CASES(
    soft_fences, {NULL, "S_WAITCNT_FENCE_soft .release, .agent, .global"},
    {NULL, DATA "S_WAITCNT_FENCE_soft 5, 3, 15 ; soft-fence error s_wait_storecnt 0"},
    {NULL, DATA "s_wait_storecnt 0|S_WAITCNT_FENCE_soft .release, .workgroup, .lds.global"},
    {NULL, DATA "S_WAITCNT_FENCE_soft .release, .wavefront, .all"},
    {NULL, DATA
     "ds_store_b32 v0, v1|S_WAITCNT_FENCE_soft .release, .workgroup, .lds ; soft-fence error s_wait_dscnt 0"},
    {NULL, DATA "S_WAITCNT_FENCE_soft .release, .system, .global ; soft-fence error global_wb "
                "scope:SCOPE_SYS / s_wait_storecnt 0"},
    {NULL, READ "|S_WAITCNT_FENCE_soft .acquire, .agent, .global ; soft-fence error s_wait_loadcnt 0 / "
                "global_inv scope:SCOPE_DEV"},
    {NULL,
     READ "|S_WAITCNT_FENCE_soft .acquire, .agent, .global|s_wait_loadcnt 0|global_inv scope:SCOPE_SYS"},
    {NULL, READ "|S_WAITCNT_FENCE_soft .acquire, .agent, .global ; soft-fence error|global_inv "
                "scope:SCOPE_DEV|s_wait_loadcnt 0"},
    {"gfx942", COPY "S_WAITCNT_FENCE_soft .release, .workgroup, .lds ; soft-fence error s_waitcnt vmcnt(0)"},
    {"gfx942", COPY "S_WAITCNT_FENCE_soft .release, .workgroup, .global"})

#define CACHED "global_load_b32 v5, v0, s[0:1]"
#define READ_ONLY(access)                                                                                   \
    "|s_endpgm|.amdgpu_metadata|amdhsa.kernels:|  - .name: k|    .args:|      - .offset: 0|        .size: " \
    "8|"                                                                                                    \
    "        .value_kind: global_buffer|        .actual_access: " access "|.end_amdgpu_metadata"
#define ARGUMENT "k: s_load_b64 s[2:3], s[0:1], 0|s_wait_kmcnt 0|"

RULE_CASES(
    polls, {NULL, POLL(CACHED " ; cached-poll warning")}, {NULL, POLL("global_inv scope:SCOPE_DEV|" CACHED)},
    {NULL, POLL("s_dcache_inv|" CACHED " ; cached-poll warning")}, {NULL, POLL(CACHED " scope:SCOPE_SE")},
    {NULL, POLL(CACHED " th:TH_LOAD_NT")}, {NULL, POLL("v_add_nc_u32 v0, 4, v0|" CACHED)},
    /* The address moves on in a block that stands apart. */
    {NULL,
     "poll: " CACHED "|s_wait_loadcnt 0|v_cmp_eq_u32 vcc_lo, 0, v5|s_cbranch_vccz out|s_cbranch_scc1 apart|"
     "s_branch poll|out: s_endpgm|apart: v_add_nc_u32 v0, 4, v0|s_branch back|back: s_cbranch_scc0 "
     "poll|s_endpgm"},
    {NULL, "poll: " CACHED "|s_wait_loadcnt 0|v_dual_add_nc_u32 v6, -1, v6 :: v_dual_add_nc_u32 v7, v5, v7|"
           "v_cmp_eq_u32 vcc_lo, 0, v6|s_cbranch_vccz poll"},
    {NULL, "poll: s_load_b32 s5, s[2:3], 0 ; cached-poll warning|s_wait_kmcnt 0|s_cmp_eq_u32 s5, 0|"
           "s_cbranch_scc1 poll"},
    /* A divergent loop, and one that gives up after some trips. */
    {NULL,
     "s_mov_b32 s4, 0|poll: " CACHED " ; cached-poll warning|s_wait_loadcnt 0|v_cmp_ne_u32 vcc_lo, 0, v5|"
     "s_or_b32 s4, s4, vcc_lo|s_and_not1_b32 exec_lo, exec_lo, s4|s_cbranch_execnz poll"},
    {NULL,
     POLL("s_sub_co_u32 s4, s4, 1|s_cbranch_scc1 out|" CACHED " ; cached-poll warning") "out: s_endpgm"},
    /* The bound of a counted loop. */
    {NULL, "top: " CACHED
           "|s_wait_loadcnt 0|v_add_nc_u32 v6, 1, v6|v_cmp_lt_u32 vcc_lo, v6, v5|s_cbranch_vccnz top"},
    {"gfx942", "poll: global_load_dword v5, v0, s[0:1] ; cached-poll warning|s_waitcnt vmcnt(0)|"
               "v_cmp_eq_u32 vcc, 0, v5|s_cbranch_vccnz poll"},
    {NULL, POLL(FLAG_LOAD) "scratch_load_b32 v6, off, s32"},
    {NULL, ARGUMENT POLL(FLAG_LOAD) READ READ_ONLY("read_only")},
    {NULL, ARGUMENT POLL(FLAG_LOAD) READ " ; acquire-invalidate warning" READ_ONLY("read_write")},
    {NULL, POLL("flat_load_b32 v5, v[2:3] scope:SCOPE_DEV|s_wait_dscnt 0") "s_wakeup|" READ},
    {NULL, POLL(FLAG_LOAD) "s_wakeup|" READ " ; acquire-invalidate warning"})
