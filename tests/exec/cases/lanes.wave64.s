v_mbcnt_lo_u32_b32 v0, -1, 0            ; => v0[31]=31 v0[63]=32
v_mbcnt_hi_u32_b32 v0, -1, v0           ; => v0[31]=31 v0[63]=63
v_permlane64_b32 v1, v0                 ; => v1[1]=33 v1[33]=1
v_lshlrev_b32 v2, 2, v1
ds_bpermute_b32 v2, v2, v0              ; => v2[1]=33
v_mov_b32 v1, v0 row_half_mirror row_mask:8 ; => v1[32]=0 v1[48]=55
v_cmp_lt_u32 vcc, 39, v0                ; => vcc_lo=0 vcc_hi=0xffffff00
s_cbranch_vccz wrong
v_cndmask_b32 v1, 1, v0, vcc            ; => v1[39]=1 v1[40]=40
s_and_saveexec_b64 s[0:1], vcc          ; => s1=-1 exec_lo=0
v_readfirstlane_b32 s2, v0              ; => s2=40
s_cbranch_execnz done
wrong:
s_trap 2
done:
s_nop 0
