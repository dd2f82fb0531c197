#include "sim/findings/rules/run.h"

const struct rule rule_lds_race = {
    "lds-race",
    SEVERITY_ERROR,
    "two waves access the same LDS bytes, one of them writing, with nothing to order them",
    "A barrier orders no memory by itself. An LDS access is ordered before another wave's only if\n"
    "its own wave waits for it (s_wait_dscnt) before it signals, and the other wave passes\n"
    "s_barrier_wait before its access. What a wave does between its signal and its wait is not\n"
    "ordered by that barrier.\n"
    "\n"
    "Atomics do not race with each other. A flag or lock in LDS orders accesses too: a load\n"
    "counts as atomic if its wave would repeat it until the value changes, or if an invalidate\n"
    "follows it directly.\n",
    "v_lshlrev_b32 v1, 2, v0\n"
    "v_xor_b32 v2, 0x80, v1\n"
    "ds_store_b32 v1, v0\n"
    "s_barrier_signal -1\n"
    "s_barrier_wait -1\n"
    "ds_load_b32 v3, v2\n"
    "s_endpgm\n",
    "v_lshlrev_b32 v1, 2, v0\n"
    "v_xor_b32 v2, 0x80, v1\n"
    "ds_store_b32 v1, v0\n"
    "s_wait_dscnt 0\n"
    "s_barrier_signal -1\n"
    "s_barrier_wait -1\n"
    "ds_load_b32 v3, v2\n"
    "s_endpgm\n",
};

const struct rule rule_global_race = {
    "global-race",
    SEVERITY_ERROR,
    "two waves access the same global bytes, one of them writing, with nothing to order them",
    "Waves of one workgroup are ordered by a barrier, with a wait for the earlier access before\n"
    "the signal. Workgroups are ordered only by a hand-off through memory: the first waits for\n"
    "its access and then writes a flag, and the second reads that flag and waits for it, both at\n"
    "SCOPE_DEV or wider.\n"
    "\n"
    "Two accesses do not race if each is an atomic, or a load or store with a scope, and both\n"
    "scopes take in both waves.\n",
    "; wavesim run --grid 2\n"
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_mov_b32 v1, ttmp9\n"
    "v_lshlrev_b32 v2, 2, v0\n"
    "s_wait_kmcnt 0\n"
    "global_store_b32 v2, v1, s[2:3]\n"
    "s_endpgm\n",
    "; wavesim run --grid 2\n"
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_mov_b32 v1, ttmp9\n"
    "v_lshl_add_u32 v2, v1, 5, v0\n"
    "v_lshlrev_b32 v2, 2, v2\n"
    "s_wait_kmcnt 0\n"
    "global_store_b32 v2, v1, s[2:3]\n"
    "s_endpgm\n",
};

const struct rule rule_lane_race = {
    .name = "lane-race",
    .severity = SEVERITY_WARNING,
    .summary = "lanes of one wave store different values to one place, or lose an update there",
    .explanation =
        "The lanes of a wave store together, and one of them wins. If each has first loaded the old value\n"
        "and added to it, all but one of the updates are lost. Use an atomic, or let one work-item store.\n"
        "\n"
        "It is a warning because some kernels mean it: any winner will do, or the place is a dump for\n"
        "lanes that have nothing to store. Lanes that store one value, which is no update, are not "
        "reported.\n",
    .wrong = "; wavesim run\n"
             "v_mov_b32 v1, 0\n"
             "ds_load_b32 v2, v1\n"
             "s_wait_dscnt 0\n"
             "v_add_nc_u32 v2, 1, v2\n"
             "ds_store_b32 v1, v2\n"
             "s_endpgm\n",
    .right = "; wavesim run\n"
             "v_mov_b32 v1, 0\n"
             "v_mov_b32 v2, 1\n"
             "ds_add_u32 v1, v2\n"
             "s_endpgm\n",
};

const struct rule rule_stale_read = {
    "stale-read",
    SEVERITY_ERROR,
    "a read that is meant to follow another wave's write may return the old value",
    "A write reaches another wave in three steps. The writer waits for it (s_wait_storecnt)\n"
    "before the barrier signal or flag that announces it. The reader waits for that barrier or\n"
    "flag. Then the reader invalidates the caches between the two, or gives its load a scope that\n"
    "passes them: SCOPE_SE within a workgroup in WGP mode, and SCOPE_DEV between workgroups. A\n"
    "scalar load needs s_dcache_inv.\n"
    "\n"
    "A cache may fetch any line at any time, so the invalidate is needed even for memory that the\n"
    "reader has never touched. GL1 counts as a cache here, whatever it is on the machine that is\n"
    "run.\n",
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_lshlrev_b32 v1, 2, v0\n"
    "v_xor_b32 v2, 0x80, v1\n"
    "s_wait_kmcnt 0\n"
    "global_store_b32 v1, v0, s[2:3]\n"
    "s_wait_storecnt 0\n"
    "s_barrier_signal -1\n"
    "s_barrier_wait -1\n"
    "global_load_b32 v3, v2, s[2:3]\n"
    "s_endpgm\n",
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_lshlrev_b32 v1, 2, v0\n"
    "v_xor_b32 v2, 0x80, v1\n"
    "s_wait_kmcnt 0\n"
    "global_store_b32 v1, v0, s[2:3]\n"
    "s_wait_storecnt 0\n"
    "s_barrier_signal -1\n"
    "s_barrier_wait -1\n"
    "global_inv scope:SCOPE_SE\n"
    "global_load_b32 v3, v2, s[2:3]\n"
    "s_endpgm\n",
};

const struct rule rule_narrow_scope = {
    "narrow-scope",
    SEVERITY_ERROR,
    "an atomic or a flag has a scope that does not take in the wave it synchronises with",
    "A cache may answer any access whose scope is no wider than its own. A poll with too narrow a\n"
    "scope may then read its cached copy for ever, and an atomic may update a copy that other\n"
    "waves do not see. Waves of one workgroup need SCOPE_SE in WGP mode, and different workgroups\n"
    "need SCOPE_DEV.\n"
    "\n"
    "If only a flag's store is too narrow, this is a warning: gfx120x is taken to write through\n"
    "to GL2 whatever the scope, though the ISA guide does not promise it.\n",
    "; wavesim run --grid 2\n"
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_mov_b32 v1, 0\n"
    "v_mov_b32 v2, 1\n"
    "s_wait_kmcnt 0\n"
    "global_atomic_add_u32 v1, v2, s[2:3]\n"
    "s_endpgm\n",
    "; wavesim run --grid 2\n"
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_mov_b32 v1, 0\n"
    "v_mov_b32 v2, 1\n"
    "s_wait_kmcnt 0\n"
    "global_atomic_add_u32 v1, v2, s[2:3] scope:SCOPE_DEV\n"
    "s_endpgm\n",
};

const struct rule rule_barrier_deadlock = {
    "barrier-deadlock",
    SEVERITY_ERROR,
    "waves wait at a barrier that can never open",
    "A wave's Nth s_barrier_wait passes once every wave of its workgroup has signalled N times or\n"
    "has ended. A wave that waits without having signalled therefore holds up itself and all the\n"
    "others.\n",
    "s_barrier_wait -1\n"
    "s_endpgm\n",
    "s_barrier_signal -1\n"
    "s_barrier_wait -1\n"
    "s_endpgm\n",
};

const struct rule rule_endless_loop = {
    "endless-loop",
    SEVERITY_ERROR,
    "a loop can never end",
    "Every wave that can run has come back to a state that it was in before, and nothing that its\n"
    "loop reads is changing. Usually a wave polls a flag that nobody sets, or that is set by a\n"
    "workgroup which cannot start until this one ends, or by a lane of its own wave which is\n"
    "masked off until the loop is over.\n"
    "\n"
    "This is proven, not guessed. A long run that cannot be proven endless stops as undecided.\n",
    "s_mov_b32 s2, 8\n"
    ".Lloop:\n"
    "s_cmp_lg_u32 s2, 0\n"
    "s_cbranch_scc1 .Lloop\n"
    "s_endpgm\n",
    "s_mov_b32 s2, 8\n"
    ".Lloop:\n"
    "s_sub_co_u32 s2, s2, 1\n"
    "s_cmp_lg_u32 s2, 0\n"
    "s_cbranch_scc1 .Lloop\n"
    "s_endpgm\n",
};

const struct rule rule_out_of_bounds = {
    "out-of-bounds",
    SEVERITY_ERROR,
    "an access falls outside the buffer, the LDS or the scratch memory that the kernel was given",
    "With --arg, every global access must lie within a buffer, the argument block or the\n"
    "program's own data, and every LDS access within what the kernel declares and the launch\n"
    "adds. Scratch accesses must lie within the size that the descriptor gives, unless the stack is\n"
    "dynamic. On a GPU the access would fault or hit other data. Here it is dropped, a load reads\n"
    "zero, and the run goes on.\n"
    "\n"
    "Buffer instructions that fail their own range check are not errors.\n",
    "; wavesim run --arg buffer:64\n"
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_lshlrev_b32 v1, 2, v0\n"
    "s_wait_kmcnt 0\n"
    "global_store_b32 v1, v0, s[2:3]\n"
    "s_endpgm\n",
    "; wavesim run --arg buffer:128\n"
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_lshlrev_b32 v1, 2, v0\n"
    "s_wait_kmcnt 0\n"
    "global_store_b32 v1, v0, s[2:3]\n"
    "s_endpgm\n",
};

const struct rule rule_bad_access = {
    "bad-access",
    SEVERITY_ERROR,
    "an atomic is misaligned, or a buffer descriptor reaches no memory",
    "An atomic must be aligned to its size, and the offset of s_buffer_load must not be negative.\n"
    "On a GPU either is a memory violation, which ends the launch.\n"
    "\n"
    "A vector access through a descriptor whose format is 0 finds no buffer bound, even if the\n"
    "instruction uses no format: a load reads zero, and a store is dropped. The same goes for a\n"
    "descriptor whose type is not a buffer's. One with no records is taken to be empty on purpose.\n",
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_mov_b32 v1, 0\n"
    "s_wait_kmcnt 0\n"
    "global_atomic_add_u32 v1, v0, s[2:3] offset:2\n"
    "s_endpgm\n",
    "s_load_b64 s[2:3], s[0:1], 0x0\n"
    "v_mov_b32 v1, 0\n"
    "s_wait_kmcnt 0\n"
    "global_atomic_add_u32 v1, v0, s[2:3] offset:4\n"
    "s_endpgm\n",
};

const struct rule rule_trap = {
    "trap",
    SEVERITY_ERROR,
    "a wave reaches s_trap or halts",
    "Compilers use s_trap for a failed assertion and for abort(). The launch ends there.\n",
    "s_cmp_lg_u32 0, 0\n"
    "s_cbranch_scc1 .Lpassed\n"
    "s_trap 2\n"
    ".Lpassed:\n"
    "s_endpgm\n",
    "s_cmp_eq_u32 0, 0\n"
    "s_cbranch_scc1 .Lpassed\n"
    "s_trap 2\n"
    ".Lpassed:\n"
    "s_endpgm\n",
};

const struct rule *const run_rules[] = {&rule_lds_race,
                                        &rule_global_race,
                                        &rule_lane_race,
                                        &rule_stale_read,
                                        &rule_narrow_scope,
                                        &rule_barrier_deadlock,
                                        &rule_endless_loop,
                                        &rule_out_of_bounds,
                                        &rule_bad_access,
                                        &rule_trap,
                                        NULL};
