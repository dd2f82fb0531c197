#include "sim/findings/rules/order.h"

#define BARRIER "s_barrier_signal -1\ns_barrier_wait -1\n"

const struct rule rule_barrier_lds_store = {
    "barrier-lds-store",
    SEVERITY_ERROR,
    "an LDS store is in flight at a barrier after which LDS is used",
    "A barrier holds waves back, and waits for no memory operation. If a wave signals with an LDS\n"
    "store in flight, another wave can pass the barrier and use that LDS first. A public probe on a\n"
    "gfx1201 got wrong results in about 70% of its runs.\n"
    "\n"
    "There is no finding where the two addresses are provably apart in every wave. It is only a\n"
    "warning where either access is flat, and so may not be to LDS. A compiler emits the wait only\n"
    "if the source has a release fence before the barrier, and clang 22 drops it in some loops.\n",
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
    "apart.\n",
    "ds_load_b32 v3, v2\n" BARRIER "ds_store_b32 v1, v0\n",
    "ds_load_b32 v3, v2\n"
    "s_wait_dscnt 0\n" BARRIER "ds_store_b32 v1, v0\n",
};

const struct rule rule_barrier_global_store = {
    "barrier-global-store",
    SEVERITY_WARNING,
    "a global store is in flight at a barrier after which a flag is written",
    "From gfx10 on, a workgroup in WGP mode spans two CUs, and a wave's wait covers only its own\n"
    "stores. So each wave must wait for its data before the barrier, or the wave that then writes\n"
    "the flag can publish data that has not landed. A flag is a store, or an atomic whose result is\n"
    "not used, at device scope or wider. Stores have their own counter: vmcnt does not cover them.\n",
    "global_store_b32 v0, v1, s[0:1] scope:SCOPE_DEV\n" BARRIER
    "global_store_b32 v2, v3, s[2:3] scope:SCOPE_DEV\n",
    "global_store_b32 v0, v1, s[0:1] scope:SCOPE_DEV\n"
    "s_wait_storecnt 0\n" BARRIER "global_store_b32 v2, v3, s[2:3] scope:SCOPE_DEV\n",
};

const struct rule rule_lds_copy = {
    "lds-copy",
    SEVERITY_ERROR,
    "LDS is used while a copy to it is in flight",
    "A load straight into LDS counts on vmcnt; on gfx1250, an async copy counts on ASYNCcnt and a\n"
    "tensor copy on TENSORcnt. LDS instructions do not wait for any of them. This is an error where\n"
    "the addresses provably overlap, a warning where they may, and nothing where they cannot.\n",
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
    "its result changes. This is a warning because the load may not be of the flag's data.\n",
    POLL "global_load_b32 v2, v0, s[2:3]\n",
    POLL "global_inv scope:SCOPE_DEV\n"
         "global_load_b32 v2, v0, s[2:3]\n",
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

const struct rule *const order_rules[] = {&rule_barrier_lds_store,    &rule_barrier_lds_read,
                                          &rule_barrier_global_store, &rule_lds_copy,
                                          &rule_release_write_back,   &rule_acquire_invalidate,
                                          &rule_acquire_early,        &rule_dealloc_scratch,
                                          &rule_soft_fence,           NULL};
