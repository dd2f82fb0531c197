v_mbcnt_lo_u32_b32 v0, -1, 16           ; => v0=16 v0[31]=47
v_mov_b32 v1, -1
v_mov_b32 v1, v0 row_shr:1              ; => v1=-1 v1[1]=16 v1[16]=-1 v1[17]=32
v_mov_b32 v1, v0 row_shl:2 bound_ctrl:1 ; => v1=18 v1[14]=0
v_mov_b32 v1, v0 row_ror:1 row_mask:2 bank_mask:1 ; => v1=18 v1[16]=47 v1[20]=38
v_sub_nc_u32 v1, v0, v0 row_mirror      ; => v1=15 v1[31]=-15
v_mov_b32 v1, v0 quad_perm:[3,3,0,1]    ; => v1[4]=23 v1[7]=21
v_mov_b32 v1, v0 row_xmask:5            ; => v1[17]=36
v_mov_b32 v1, v0 row_share:3            ; => v1[31]=35
v_mov_b32 v1, v0 dpp8:[7,6,5,4,3,2,1,1] ; => v1[8]=31 v1[15]=25
v_permlanex16_b32 v1, v0, 1, 2          ; => v1=33 v1[24]=18
v_permlane16_var_b32 v1, v0, v1         ; => v1=17 v1[24]=34
v_permlane64_b32 v1, v0                 ; => v1=17
ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,16) ; => v1[1]=33
ds_swizzle_b32 v1, v0 offset:swizzle(QUAD_PERM,2,0,0,0) ; => v1[4]=22
ds_swizzle_b32 v1, v0 offset:0xc020     ; => v1=17 v1[31]=16
ds_swizzle_b32 v1, v0 offset:0xe000     ; => v1[1]=32
v_lshlrev_b32 v2, 2, v0
ds_bpermute_b32 v1, v2, v0 offset:4     ; => v1=33 v1[15]=16
ds_permute_b32 v1, v2, v0 offset:4      ; => v1[17]=16

; Lane 1 is off, and is no source unless the instruction says so.
s_mov_b32 exec_lo, -3
v_mov_b32 v1, 7
v_mov_b32 v1, v0 row_shl:1              ; => v1=7
v_mov_b32 v1, v0 row_shl:1 fi:1         ; => v1=17
v_mov_b32 v1, v0 dpp8:[1,1,1,1,1,1,1,1] ; => v1=0
v_permlane16_b32 v1, v0, 1, 0 op_sel:[1,0] ; => v1=17
ds_bpermute_b32 v1, v2, v0 offset:68    ; => v1=0
ds_bpermute_fi_b32 v1, v2, v0 offset:68 ; => v1=17
v_readlane_b32 s0, v0, 33               ; => s0=17
