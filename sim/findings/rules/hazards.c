#include "sim/findings/rules/hazards.h"

const struct rule rule_wait_state = {
    "wait-state",
    SEVERITY_ERROR,
    "too few instructions separate two that the hardware does not interlock",
    "Some results arrive late and some sources are read late, and no counter shows it. Then a set\n"
    "number of other instructions, called wait states, must come between the two. That is so for WMMA\n"
    "and MFMA on every target; for transcendentals on gfx942, gfx950 and gfx1250; and on gfx9 for DPP,\n"
    "lane operations, wide stores' data, M0, s_setreg, and SGPRs, VCC and EXEC that the VALU wrote.\n"
    "\n"
    "On gfx9 any instruction counts, and `s_nop N` counts N + 1. From gfx10 on, most of these hazards\n"
    "count only VALU instructions, such as v_nop. The finding says which, and whose rule it is.\n",
    "v_wmma_f16_16x16x16_f16 v[8:11], v[0:3], v[4:7], 0\n"
    "v_wmma_f16_16x16x16_f16 v[12:15], v[8:11], v[4:7], 0\n",
    "v_wmma_f16_16x16x16_f16 v[8:11], v[0:3], v[4:7], 0\n"
    "v_nop\n"
    "v_wmma_f16_16x16x16_f16 v[12:15], v[8:11], v[4:7], 0\n",
};

const struct rule rule_disputed_wait_state = {
    "disputed-wait-state",
    SEVERITY_WARNING,
    "wait states are missing by one account, and not by another",
    "LLVM keeps some wait states that AMD's guides do not ask for, and gfx1250's first stepping needs\n"
    "more than its later ones. The guides also count a matrix instruction as one wait state, though it\n"
    "waits for the one before it to finish, and shipped libraries rely on that time.\n"
    "\n"
    "So this is a warning, given once per kernel with a count. Its note says what is in dispute.\n",
    "global_store_b32 v0, v1, s[0:1]\n"
    "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)\n",
    "global_store_b32 v0, v1, s[0:1]\n"
    "s_nop 0\n"
    "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)\n",
};

const struct rule rule_xnack_clause = {
    "xnack-clause",
    SEVERITY_ERROR,
    "a load overwrites an address that a replay of its clause would need",
    "With XNACK on, gfx9 and gfx10.1 answer a page fault by replaying a whole clause: a run of scalar,\n"
    "or of vector, memory instructions with nothing else between them. So no load in a clause of two\n"
    "or more may overwrite a source of any. Any other instruction ends the clause.\n"
    "\n"
    "This is an error in code built for xnack+, and nothing in code built for xnack-. Code that has\n"
    "metadata and names neither runs under both, and gets a warning once per kernel.\n",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a:xnack+\"\n"
    "s_load_dword s4, s[0:1], 0\n"
    "s_load_dwordx2 s[0:1], s[0:1], 8\n",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a:xnack+\"\n"
    "s_load_dword s4, s[0:1], 0\n"
    "s_nop 0\n"
    "s_load_dwordx2 s[0:1], s[0:1], 8\n",
};

const struct rule rule_sgpr_hazard = {
    "sgpr-hazard",
    SEVERITY_WARNING,
    "an SGPR that a VALU has read is rewritten and read with no s_wait_alu",
    "On gfx1200 and gfx1201, once a vector instruction has read either register of an aligned SGPR\n"
    "pair, later writes to the pair are not interlocked. A read needs s_wait_alu first: sa_sdst(0)\n"
    "after a scalar write, va_sdst(0) or va_vcc(0) after a vector one. In gfx11's wave64 the same\n"
    "holds for a scalar write to a pair that was just read as a lane mask.\n"
    "\n"
    "AMD's guide demands these waits, but shipped libraries omit thousands of them and a public\n"
    "probe on hardware saw no wrong result. So this is a warning, given once per kernel with a count.\n",
    "v_add_f32 v1, s4, v0\n"
    "s_mov_b32 s4, 1.0\n"
    "v_add_f32 v1, s4, v1\n",
    "v_add_f32 v1, s4, v0\n"
    "s_mov_b32 s4, 1.0\n"
    "s_wait_alu depctr_sa_sdst(0)\n"
    "v_add_f32 v1, s4, v1\n",
};

const struct rule rule_vmem_scalar_write = {
    "vmem-scalar-write",
    SEVERITY_ERROR,
    "gfx10.1: a scalar write overtakes a memory instruction's read",
    "On gfx1010 to gfx1013, a vector memory, flat or LDS instruction reads its SGPRs, M0 and EXEC\n"
    "some time after it issues, and a scalar write does not wait for that (LLVM calls this\n"
    "VMEMtoScalarWriteHazard). Any vector ALU instruction in between clears it, as does\n"
    "`s_waitcnt_depctr 0xffe3`. So does a wait for 0 on the instruction's own counter: vmcnt for a\n"
    "load, but vscnt for a store and lgkmcnt for LDS. s_nop does not.\n"
    "\n"
    "The hidden EXEC write of s_and_saveexec and its like is only noted: Mesa guards it, LLVM does not.\n",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1010\"\n"
    "global_store_dword v0, v1, s[4:5]\n"
    "s_waitcnt vmcnt(0)\n"
    "s_mov_b32 s4, 0\n",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1010\"\n"
    "global_store_dword v0, v1, s[4:5]\n"
    "s_waitcnt_depctr 0xffe3\n"
    "s_mov_b32 s4, 0\n",
};

const struct rule rule_pipeline_hazard = {
    "pipeline-hazard",
    SEVERITY_ERROR,
    "a sequence that the target does not interlock lacks its wait",
    "gfx9     A branch on VCC after a write to only half of it.\n"
    "gfx10.1  A vector write to an SGPR that a scalar load reads; a vector write to EXEC after a read\n"
    "         by another unit; a branch between an LDS and a vector memory instruction.\n"
    "gfx11    In wave64, a read of VGPRs just written on both sides of a change of EXEC. On gfx110x, a\n"
    "         read just after a transcendental's write, which is a warning given once per kernel.\n"
    "gfx11 and gfx120x\n"
    "         A parameter load into a VGPR that an earlier instruction may still use.\n"
    "gfx1250  ds_atomic_async_barrier_arrive_b64, or s_getreg of a status register, with no\n"
    "         s_wait_alu beside it.\n",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n"
    "v_rcp_f32 v1, v0\n"
    "v_mul_f32 v2, v1, v1\n",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n"
    "v_rcp_f32 v1, v0\n"
    "s_waitcnt_depctr depctr_va_vdst(0)\n"
    "v_mul_f32 v2, v1, v1\n",
};

const struct rule rule_indexed_register = {
    "indexed-register",
    SEVERITY_WARNING,
    "an index that is not known may reach a register that is pending",
    "v_movrel* and their like add M0 to a register number, as any vector instruction does after gfx9's\n"
    "s_set_gpr_idx_on. Where the index is known, the exact register is checked. Otherwise the named\n"
    "one is, and this warning says that the index could also reach one that is pending. Nothing says\n"
    "how long the indexed array is, and compilers leave loads beyond it pending on purpose.\n",
    "global_load_b32 v9, v0, s[0:1]\n"
    "s_mov_b32 m0, s2\n"
    "v_movrels_b32 v1, v4\n",
    "global_load_b32 v9, v0, s[0:1]\n"
    "s_mov_b32 m0, 3\n"
    "v_movrels_b32 v1, v4\n",
};

#define DESCRIPTOR(vgprs)                       \
    "s_endpgm\n"                                \
    ".amdhsa_kernel k\n"                        \
    ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n" \
    ".amdhsa_next_free_vgpr " #vgprs "\n"       \
    ".amdhsa_next_free_sgpr 8\n"                \
    ".end_amdhsa_kernel\n"

const struct rule rule_unwritten_value = {
    "unwritten-value",
    SEVERITY_WARNING,
    "a value that nothing has written reaches memory, an address or a branch",
    "A wave starts with whatever the last one left in its registers, except for those that the\n"
    "descriptor asks to have set. `check` reports a read that no path has written before, in a kernel\n"
    "with a descriptor, if what is computed from it is stored, used as an address, or decides a branch\n"
    "or EXEC. It is a warning, since a compiler may store padding that nothing reads.\n"
    "`run` follows each bit, through LDS and scratch memory too, and so makes it an error unless it\n"
    "looks like padding.\n",
    "k:\n"
    "v_fmac_f32 v1, v0, v0\n"
    "global_store_b32 v0, v1, s[0:1]\n" DESCRIPTOR(2),
    "k:\n"
    "v_mov_b32 v1, 0\n"
    "v_fmac_f32 v1, v0, v0\n"
    "global_store_b32 v0, v1, s[0:1]\n" DESCRIPTOR(2),
};

const struct rule rule_unallocated_register = {
    "unallocated-register",
    SEVERITY_ERROR,
    "a register is beyond the kernel's allocation, or has been given back",
    "The hardware drops a write to a register that the wave does not have, and reads another in its\n"
    "place. A wave has as many as its descriptor asks for, and no VGPRs after MSG_DEALLOC_VGPRS.\n"
    "Some chips round the count up further, and a register that only this covers is a warning.\n",
    "k:\n"
    "v_mov_b32 v40, 0\n" DESCRIPTOR(8),
    "k:\n"
    "v_mov_b32 v40, 0\n" DESCRIPTOR(41),
};

const struct rule *const hazards_rules[] = {&rule_wait_state,           &rule_disputed_wait_state,
                                            &rule_xnack_clause,         &rule_sgpr_hazard,
                                            &rule_vmem_scalar_write,    &rule_pipeline_hazard,
                                            &rule_indexed_register,     &rule_unwritten_value,
                                            &rule_unallocated_register, NULL};
