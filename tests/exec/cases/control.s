s_mov_b32 s1, 0xff
s_and_saveexec_b32 s1, s1               ; => s1=-1 exec_lo=0xff scc=1
s_and_not1_saveexec_b32 s2, 0xf0f       ; => s2=0xff exec_lo=0xf00
s_and_not0_wrexec_b32 s2, 0x100         ; => s2=0xe00 exec_lo=0xe00
v_mbcnt_lo_u32_b32 v0, -1, 0            ; => v0[8]=0 v0[9]=9
v_cmp_ne_u32 vcc_lo, 10, v0             ; => vcc_lo=0xa00
v_cmpx_lt_u32 9, v0                     ; => exec_lo=0xc00
v_readfirstlane_b32 s0, v0              ; => s0=10

; With no lane active, only lane and scalar operations do anything.
s_mov_b32 exec_lo, 0
v_writelane_b32 v0, 5, 32               ; => v0=5
v_readfirstlane_b32 s0, v0              ; => s0=5
v_cmp_eq_u32 vcc_lo, v0, v0             ; => vcc_lo=0
s_cbranch_execnz wrong

; wave32 does not look at the upper half of VCC.
s_mov_b32 vcc_hi, 1
s_cbranch_vccnz wrong
s_call_b64 s[30:31], routine
s_mov_b32 s0, s5                        ; => s0=1
s_getpc_b64 s[30:31]
s_add_co_u32 s30, s30, routine@rel32@lo+4
s_add_co_ci_u32 s31, s31, routine@rel32@hi+12
s_swappc_b64 s[30:31], s[30:31]
s_mov_b32 s0, s5                        ; => s0=2
s_mov_b64 s[0:1], 2
s_setpc_b64 s[0:1]                      ; => stop=lost
s_trap 2                                ; => stop=trap

s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 7
s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 8) ; => s0=0xcc
s_branch done
routine:
s_add_co_u32 s5, s5, 1
s_setpc_b64 s[30:31]
wrong:
s_trap 2
done:
s_nop 0
