#include "sim/findings/rules/order.h"

#define BARRIER "s_barrier_signal -1\ns_barrier_wait -1\n"

const struct rule rule_barrier_lds_store = {
    "barrier-lds-store",
    SEVERITY_ERROR,
    "a store or copy to LDS is in flight at a barrier after which another wave uses that LDS",
    "A barrier holds waves back, and waits for no memory operation. If a wave signals with an LDS\n"
    "store in flight, another wave can pass the barrier and use that LDS first. A public probe on a\n"
    "gfx1201 got wrong results in about 70% of its runs.\n"
    "\n"
    "A copy to LDS is such a store: a wait after the barrier covers only the wave's own copies.\n"
    "\n"
    "There is no finding where no other wave can reach the same bytes. It is only a warning where\n"
    "either access is flat, and so may not be to LDS, or where a copy's bytes are not known. A\n"
    "compiler emits the wait only if the source has a release fence before the barrier, and clang 22\n"
    "drops it in some loops.\n",
    "ds_store_b32 v1, v0\n" BARRIER "ds_load_b32 v3, v2\n",
    "ds_store_b32 v1, v0\n"
    "s_wait_dscnt 0\n" BARRIER "ds_load_b32 v3, v2\n",
};

const struct rule rule_barrier_lds_read = {
    "barrier-lds-read",
    SEVERITY_WARNING,
    "an LDS read is in flight at a barrier after which LDS is overwritten",
    "If a wave signals a barrier with an LDS read in flight, another wave can pass it and refill\n"
    "that LDS before the read is performed. There is no finding where the addresses are provably\n"
    "apart. It is an error where the read is a copy from LDS, and the addresses surely meet.\n",
    "ds_load_b32 v3, v2\n" BARRIER "ds_store_b32 v1, v0\n",
    "ds_load_b32 v3, v2\n"
    "s_wait_dscnt 0\n" BARRIER "ds_store_b32 v1, v0\n",
};

const struct rule rule_barrier_global_store = {
    "barrier-global-store",
    SEVERITY_WARNING,
    "a global store is in flight at a barrier after which it is used, or a flag is written",
    "From gfx10 on, a workgroup in WGP mode spans two CUs, and a wave's wait covers only its own\n"
    "stores. So each wave must wait for its data before the barrier, or the wave that then writes\n"
    "the flag can publish data that has not landed. A flag is a store, or an atomic whose result is\n"
    "not used, at device scope or wider. Stores have their own counter: vmcnt does not cover them.\n"
    "\n"
    "The same holds where another wave surely loads or stores those bytes past the barrier.\n",
    "global_store_b32 v0, v1, s[0:1] scope:SCOPE_DEV\n" BARRIER
    "global_store_b32 v2, v3, s[2:3] scope:SCOPE_DEV\n",
    "global_store_b32 v0, v1, s[0:1] scope:SCOPE_DEV\n"
    "s_wait_storecnt 0\n" BARRIER "global_store_b32 v2, v3, s[2:3] scope:SCOPE_DEV\n",
};

const struct rule rule_barrier_invalidate = {
    "barrier-invalidate",
    SEVERITY_WARNING,
    "an invalidate is in flight at a barrier after which another wave loads through the cache",
    "A wave that acquires for its workgroup invalidates, and then lets the others go on through a\n"
    "barrier. The invalidate keeps its place only among that wave's own accesses, so until it has been\n"
    "waited for, another wave can hit a stale line. LLVM 22 leaves the wait out after an acq_rel fence\n"
    "at agent scope. This shows on the abstract machine of `wavesim litmus`, and has not been seen on\n"
    "a GPU, so it is a warning.\n",
    "global_inv scope:SCOPE_DEV\n" BARRIER "global_load_b32 v2, v0, s[2:3]\n",
    "global_inv scope:SCOPE_DEV\n"
    "s_wait_loadcnt 0\n" BARRIER "global_load_b32 v2, v0, s[2:3]\n",
};

const struct rule rule_barrier_pairing = {
    "barrier-pairing",
    SEVERITY_ERROR,
    "a barrier's signals and waits do not alternate on some path",
    "A barrier counts signals, and not who sent them. A wave that signals twice with no wait between\n"
    "completes it before the others have arrived. A wave that waits with no signal waits for ever.\n"
    "\n"
    "Every wave signals the workgroup's barrier. One wave signals the cluster's, and all wait. Any\n"
    "wave may signal a named barrier, but waits only for the one that it has joined; a second signal\n"
    "there is a warning, and only from a wave that has joined.\n",
    "s_barrier_signal -1\n"
    "s_cbranch_scc1 skip\n"
    "s_barrier_wait -1\n"
    "skip:\n" BARRIER,
    BARRIER "s_cbranch_scc1 skip\n"
            "skip:\n" BARRIER,
};

#define COPY_FOR_NEIGHBOUR                               \
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1250\"\n"    \
    "v_lshlrev_b32 v1, 2, v0\n"                          \
    "v_xor_b32 v2, 0x80, v1\n"                           \
    "global_load_async_to_lds_b32 v1, v1, s[0:1]\n"      \
    "s_wait_asynccnt 0\n" BARRIER "ds_load_b32 v3, v2\n" \
    "s_wait_dscnt 0\n"

const struct rule rule_missing_barrier = {
    "missing-barrier",
    SEVERITY_WARNING,
    "a copy and another wave's access reach the same LDS between the same two barriers",
    "No wait orders two waves. A buffer may be refilled only once a barrier has shown that every\n"
    "wave is done with it, and read only after a barrier that follows the copy. This is reported\n"
    "where the addresses surely meet, in kernels whose waves meet only at barriers for all. It is a\n"
    "warning because a pipeline may read ahead, and never use what it got.\n",
    COPY_FOR_NEIGHBOUR "global_load_async_to_lds_b32 v1, v1, s[2:3]\n",
    COPY_FOR_NEIGHBOUR BARRIER "global_load_async_to_lds_b32 v1, v1, s[2:3]\n",
};

const struct rule rule_lds_copy = {
    "lds-copy",
    SEVERITY_ERROR,
    "a copy to or from LDS is not ordered with another access of the same wave",
    "A load straight into LDS counts on vmcnt; on gfx1250, an async copy counts on ASYNCcnt and a\n"
    "tensor copy on TENSORcnt. LDS instructions do not wait for any of them, nor they for LDS\n"
    "instructions or for copies of another kind, and two async loads may land in either order.\n"
    "\n"
    "This is an error where the addresses provably overlap, a warning where they may, and nothing\n"
    "where they cannot. A copy that may overtake an LDS read is a warning.\n",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1250\"\n"
    "global_load_async_to_lds_b32 v1, v2, s[0:1]\n"
    "ds_load_b32 v3, v1\n",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1250\"\n"
    "global_load_async_to_lds_b32 v1, v2, s[0:1]\n"
    "s_wait_asynccnt 0\n"
    "ds_load_b32 v3, v1\n",
};

const struct rule rule_release_write_back = {
    "release-write-back",
    SEVERITY_ERROR,
    "a flag is written before a write-back has been waited for",
    "global_wb (buffer_wbl2 on CDNA) starts a write-back and blocks nothing. Until a wait covers\n"
    "it, a flag written after it can be seen before the data. A flag is a store, or an atomic\n"
    "whose result is not used, at device scope or wider.\n"
    "\n"
    "For buffer_wbl2 it is a warning. LLVM's documented sequence has the wait, but LLVM 22 drops it\n"
    "when nothing else is in flight, and we know of no word from the hardware's guide.\n",
    "global_wb scope:SCOPE_SYS\n"
    "global_atomic_add_u32 v0, v1, s[0:1] scope:SCOPE_SYS\n",
    "global_wb scope:SCOPE_SYS\n"
    "s_wait_storecnt 0\n"
    "global_atomic_add_u32 v0, v1, s[0:1] scope:SCOPE_SYS\n",
};

#define POLL                                           \
    "poll:\n"                                          \
    "global_load_b32 v1, v0, s[0:1] scope:SCOPE_DEV\n" \
    "s_wait_loadcnt 0\n"                               \
    "v_cmp_eq_u32 vcc_lo, 0, v1\n"                     \
    "s_cbranch_vccnz poll\n"

const struct rule rule_acquire_invalidate = {
    "acquire-invalidate",
    SEVERITY_WARNING,
    "a cached load follows a polling loop with no invalidate",
    "A load at device scope sees the flag, but an ordinary load after it can still hit a line that\n"
    "the CU cached before the data was written. Invalidate after the loop, or give the load the\n"
    "flag's scope. A polling loop is one that repeats the same device-scope load or atomic until\n"
    "its result changes. This is a warning because the load may not be of the flag's data.\n"
    "Loads from the wave's own stack, from the kernel's arguments and dispatch packet, and from buffers\n"
    "that the metadata marks read-only, are left out.\n",
    POLL "global_load_b32 v2, v0, s[2:3]\n",
    POLL "global_inv scope:SCOPE_DEV\n"
         "global_load_b32 v2, v0, s[2:3]\n",
};

const struct rule rule_cached_poll = {
    "cached-poll",
    SEVERITY_WARNING,
    "a loop polls through a cache that nothing in it invalidates",
    "A load with no scope may hit the same line on every trip, so the loop may never see what another\n"
    "CU or the host has written. Give the load the writer's scope, or invalidate on each trip; an\n"
    "invalidate after the loop comes too late. This is a warning because a writer on the same CU\n"
    "needs neither.\n",
    "poll:\n"
    "global_load_b32 v1, v0, s[0:1]\n"
    "s_wait_loadcnt 0\n"
    "v_cmp_eq_u32 vcc_lo, 0, v1\n"
    "s_cbranch_vccnz poll\n",
    POLL,
};

const struct rule rule_acquire_early = {
    "acquire-early",
    SEVERITY_WARNING,
    "an invalidate is issued before the flag's load has returned",
    "Loads from different addresses are performed in any order. If the invalidate does not wait for\n"
    "the flag's load, the cache can take in the old data again before the flag is read as set.\n",
    "global_load_b32 v1, v0, s[0:1] scope:SCOPE_DEV\n"
    "global_inv scope:SCOPE_DEV\n",
    "global_load_b32 v1, v0, s[0:1] scope:SCOPE_DEV\n"
    "s_wait_loadcnt 0\n"
    "global_inv scope:SCOPE_DEV\n",
};

const struct rule rule_dealloc_scratch = {
    "dealloc-scratch",
    SEVERITY_ERROR,
    "MSG_DEALLOC_VGPRS is sent with a scratch store in flight",
    "The message frees the wave's registers and scratch without waiting for its stores, so a late\n"
    "scratch store can land in another wave's memory. A function may return with such stores in\n"
    "flight, so the wait is needed after any call too.\n",
    "scratch_store_b32 off, v0, s32\n"
    "s_nop 0\n"
    "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)\n",
    "scratch_store_b32 off, v0, s32\n"
    "s_wait_storecnt 0\n"
    "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)\n",
};

const struct rule rule_soft_fence = {
    "soft-fence",
    SEVERITY_ERROR,
    "the code at a soft fence does not achieve it",
    "A soft fence states intent: `; wavesim: fence ORDERING, SCOPE, SPACES`, or LLVM's\n"
    "S_WAITCNT_FENCE_soft. The waits and cache operations directly around it must carry out the\n"
    "sequence that `wavesim lower` prints, except that a wait is needed only for what is in flight.\n"
    "`wavesim fix` inserts what is missing.\n",
    "global_store_b32 v0, v1, s[0:1]\n"
    "; wavesim: fence .release, .agent, .global\n"
    "global_store_b32 v2, v3, s[2:3] scope:SCOPE_DEV\n",
    "global_store_b32 v0, v1, s[0:1]\n"
    "; wavesim: fence .release, .agent, .global\n"
    "s_wait_storecnt 0\n"
    "global_store_b32 v2, v3, s[2:3] scope:SCOPE_DEV\n",
};

const struct rule *const order_rules[] = {&rule_barrier_lds_store,
                                          &rule_barrier_lds_read,
                                          &rule_barrier_global_store,
                                          &rule_barrier_invalidate,
                                          &rule_barrier_pairing,
                                          &rule_missing_barrier,
                                          &rule_lds_copy,
                                          &rule_release_write_back,
                                          &rule_acquire_invalidate,
                                          &rule_acquire_early,
                                          &rule_cached_poll,
                                          &rule_dealloc_scratch,
                                          &rule_soft_fence,
                                          NULL};
