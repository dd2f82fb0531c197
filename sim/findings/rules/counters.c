#include "sim/findings/rules/counters.h"

#include "sim/scoreboard.h"

const struct rule rule_missing_wait = {
    MISSING_WAIT_RULE,
    SEVERITY_ERROR,
    "a register is used while an operation on it may still be in flight",
    "Nothing waits for a load unless the code says so. Each kind of operation raises a counter\n"
    "when it is issued and lowers it when it is complete, and a wait blocks until the counter is\n"
    "at most its operand. Until a wait covers it, an operation's result register may be neither\n"
    "read nor overwritten.\n"
    "\n"
    "Operations of one kind finish in order, so a wait for N covers all but the youngest N. Scalar\n"
    "loads do not: only 0 covers them. A flat access counts on two counters and needs both. On\n"
    "GFX12 two loads into one register may land in either order.\n"
    "\n"
    "The rule also covers sources that an operation goes on reading (exports; gfx1250 accesses,\n"
    "which may be replayed; vector instructions in expert scheduling mode), the SCC that a barrier\n"
    "signal writes late, and the waits that LLVM's calling convention demands. On gfx1250 it assumes\n"
    "multi-group replay, which compiled kernels turn on as they start.\n",
    "global_load_b32 v2, v0, s[0:1]\n"
    "global_load_b32 v3, v0, s[2:3]\n"
    "v_add_f32 v4, v2, v2\n",
    "global_load_b32 v2, v0, s[0:1]\n"
    "global_load_b32 v3, v0, s[2:3]\n"
    "s_wait_loadcnt 1\n"
    "v_add_f32 v4, v2, v2\n",
};

const struct rule rule_disputed_order = {
    "disputed-order",
    SEVERITY_WARNING,
    "a wait is enough only if two kinds of operation finish in order",
    "LLVM counts every message as one ordered kind, and likewise colour, primitive and dual-source\n"
    "exports. AMD's guide and Mesa keep them apart. The wait here is enough by LLVM's reading, and\n"
    "not by the other. On gfx9, LLVM also takes a flat load to be complete once vmcnt is full of\n"
    "younger flat accesses, which may go to LDS and overtake it.\n"
    "\n"
    "In expert scheduling mode, LLVM also orders some double-precision instructions, such as\n"
    "conversions and v_fmac_f64, with ordinary ones. Its output can have this finding.\n"
    "\n"
    "In that mode on gfx1250, LLVM waits in two places where others do not: before a load overwrites\n"
    "the source of a recent WMMA, which is reported once a kernel, and on vm_vsrc when XCNT already\n"
    "covers the access.\n",
    "s_sendmsg_rtn_b32 s2, sendmsg(MSG_RTN_GET_DOORBELL)\n"
    "s_sendmsg sendmsg(MSG_INTERRUPT)\n"
    "s_wait_kmcnt 1\n"
    "s_mov_b32 s3, s2\n",
    "s_sendmsg_rtn_b32 s2, sendmsg(MSG_RTN_GET_DOORBELL)\n"
    "s_sendmsg sendmsg(MSG_INTERRUPT)\n"
    "s_wait_kmcnt 0\n"
    "s_mov_b32 s3, s2\n",
};

const struct rule rule_sys_store = {
    "sys-store",
    SEVERITY_ERROR,
    "a SCOPE_SYS store is issued while earlier operations may be in flight",
    "On gfx1200 and gfx1201, a store with scope:SCOPE_SYS stays in order with earlier memory\n"
    "operations only if LOADcnt, STOREcnt, KMcnt, SAMPLEcnt and BVHcnt are all zero when it issues.\n"
    "The waits may stand anywhere before it. Where only scalar loads may be in flight, as of a\n"
    "kernel's arguments in HIP's printf, this is a warning, once for a kernel.\n"
    "\n"
    "LLVM 22 emits them before volatile stores but leaves them out before atomic ones, relaxed\n"
    "stores above all, against its own proposed documentation (LLVM pull request 156424). So its\n"
    "output can have this finding. If the store's order does not matter to you, or the memory is\n"
    "known to be cached, `--allow sys-store` drops the rule.\n",
    "global_store_b32 v0, v1, s[0:1]\n"
    "global_store_b32 v0, v2, s[2:3] scope:SCOPE_SYS\n",
    "global_store_b32 v0, v1, s[0:1]\n"
    "s_wait_storecnt 0\n"
    "global_store_b32 v0, v2, s[2:3] scope:SCOPE_SYS\n",
};

const struct rule rule_undecided = {
    "undecided",
    SEVERITY_UNDECIDED,
    "part of the work could not be judged",
    "wavesim never passes what it did not understand: a word that cannot be decoded, a jump whose\n"
    "target is not known, a value that it cannot compute, or a limit reached. The finding says\n"
    "which. If there is no error as well, the exit status is 3.\n",
    "s_load_b64 s[4:5], s[0:1], 0\n"
    "s_wait_kmcnt 0\n"
    "s_setpc_b64 s[4:5]\n",
    "s_branch done\n"
    "done:\n"
    "s_endpgm\n",
};

const struct rule *const counters_rules[] = {&rule_missing_wait, &rule_disputed_order, &rule_sys_store,
                                             &rule_undecided, NULL};
