v_mbcnt_lo_u32_b32 v0, -1, 0
v_lshlrev_b32 v1, 4, v0
s_mov_b64 s[0:1], 0x84
global_load_i8 v4, v0, s[0:1] offset:-4 ; => v4=-128 v4[1]=-127
global_load_d16_hi_u8 v4, v0, s[0:1]    ; => v4=0x84ff80
global_load_d16_i8 v4, v0, s[0:1]       ; => v4=0x84ff84
global_load_addtid_b32 v4, s[0:1]       ; => v4[1]=0x8b8a8988
global_load_tr_b128 v[4:7], v1, s[2:3]  ; => v4=0x11100100 v7[1]=0x73726362 v4[8]=0x91908180
s_load_b96 s[4:6], s[0:1], s0 offset:-3 ; => s4=0x07060504 s6=0x0f0e0d0c
s_load_i16 s4, s[0:1], 2                ; => s4=0xffff8786

ds_load_2addr_b64 v[4:7], v1 offset0:2 offset1:1 ; => v4=0x13121110 v7=0x0f0e0d0c
ds_store_2addr_stride64_b32 v1, v0, v1 offset0:4 offset1:8
ds_load_b32 v4, v1 offset:2048          ; => v4[3]=48
ds_store_b8_d16_hi v1, v7
ds_load_u16_d16_hi v4, v1               ; => v4=0x010e0000

; Lanes perform an atomic in order. DS takes the new value before the expected one.
v_mov_b32 v2, 1024
v_mov_b32 v3, 2
ds_inc_rtn_u32 v4, v2, v3               ; => v4[2]=2 v4[3]=0 v4[31]=1
ds_cmpstore_rtn_b32 v4, v2, v1, v3      ; => v4=2 v4[1]=0
ds_append v4 offset:1024                ; => v4[9]=0
ds_consume v4 offset:1024               ; => v4[9]=32
v_mov_b32 v4, 0x40003c00
ds_pk_add_rtn_f16 v4, v2, v4            ; => v4[2]=0x44004000
global_atomic_cmpswap_b32 v4, v1, v[2:3], s[2:3] th:TH_ATOMIC_RETURN ; => v4=0x03020100
global_atomic_min_i32 v2, v7, s[0:1]
global_load_b32 v4, v2, s[0:1]          ; => v4=0x87868584

; Each lane of a flat access goes where its own address says.
scratch_store_b32 off, v0, s0 offset:4
s_mov_b64 s[4:5], src_private_base
v_mov_b32 v2, 0x80
v_mov_b32 v3, s5
s_mov_b64 s[4:5], src_shared_base
v_writelane_b32 v3, s5, 0
v_writelane_b32 v3, 0, 1
flat_load_b32 v4, v[2:3] offset:8       ; => v4=0x8b8a8988 v4[1]=0x8b8a8988 v4[7]=7

; A raw buffer of 24 bytes at 0x100 checks each dword, and counts the scalar offset.
s_mov_b64 s[8:9], 0x100
s_mov_b32 s10, 24
s_mov_b32 s11, 0x31016000
buffer_load_b128 v[4:7], v1, s[8:11], null offen ; => v7=0x0f0e0d0c v5[1]=0x17161514 v6[1]=0 v4[2]=0
s_mov_b32 s4, 8
buffer_load_b32 v4, v1, s[8:11], s4 offen ; => v4=0x0b0a0908 v4[1]=0
s_buffer_load_b64 s[4:5], s[8:11], 20   ; => s4=0x17161514 s5=0
buffer_store_b32 v0, v1, s[8:11], null offen
global_load_b32 v4, v1, s[2:3] offset:256 ; => v4[1]=1 v4[2]=0x23222120
v_mov_b32 v4, 5
buffer_atomic_add_u32 v4, v1, s[8:11], null offen th:TH_ATOMIC_RETURN ; => v4[1]=1 v4[2]=0

; 24 records of 8 bytes at 0x200; then swizzled by dwords over 8 indices.
s_mov_b32 s8, 0x200
s_mov_b32 s9, 0x80000
s_mov_b32 s11, 0x01016000
buffer_load_b64 v[4:5], v0, s[8:11], null idxen offset:4 ; => v4[23]=0xbfbebdbc v5[23]=0 v4[24]=0
s_mov_b32 s9, 0x40080000
buffer_load_b64 v[4:5], v0, s[8:11], null idxen ; => v4[9]=0x47464544 v5[9]=0x67666564

; A transposing load needs every lane's address, whatever EXEC is.
s_mov_b32 exec_lo, 1
global_load_tr_b128 v[4:7], v1, s[2:3]  ; => v4=0x11100100
