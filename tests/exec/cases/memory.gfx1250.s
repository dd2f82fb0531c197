v_mbcnt_lo_u32_b32 v0, -1, 0
v_lshlrev_b32 v1, 3, v0
s_mov_b64 s[0:1], 0x80
s_mov_b32 s2, 3

; Offsets are signed, and may count in elements.
v_add_nc_u32 v2, -2, v0
global_load_u8 v4, v2, s[0:1]           ; => v4=0x7e
global_load_b96 v[4:6], v2, s[0:1] offset:4 scale_offset ; => v4=0x6f6e6d6c v4[3]=0x93929190
flat_load_u16 v4, v2, s[0:1] scale_offset ; => v4=0x7d7c
s_load_b64 s[4:5], s[0:1], s2 offset:4 scale_offset ; => s4=0x9f9e9d9c
scratch_store_b32 v0, v1, off scale_offset
scratch_load_b32 v4, off, off offset:8  ; => v4[2]=16 v4[3]=0

; A generic address in scratch names its lane.
v_lshlrev_b32 v3, 20, v0
v_mov_b32 v2, 8
v_add_nc_u64 v[2:3], src_flat_scratch_base_lo, v[2:3]
flat_load_b32 v4, v[2:3]                ; => v4[2]=16
v_xor_b32 v4, src_flat_scratch_base_hi, v3 ; => v4[1]=0x100000
s_mov_b64 s[4:5], src_shared_base
flat_load_u8 v4, v0, s[4:5] offset:7    ; => v4[1]=8

; A descriptor has its size in bytes from bit 57, and its stride from bit 108.
s_mov_b64 s[4:5], 0x1400000000000080
s_mov_b64 s[6:7], 0
buffer_load_u8 v4, v0, s[4:7], s2 offen ; => v4[6]=0x89 v4[7]=0
s_mov_b32 s6, 1
s_mov_b32 s7, 0x4000
buffer_load_b32 v4, v0, s[4:7], s2 idxen offset:9 ; => v4[30]=0x07060504 v4[31]=0
s_mov_b32 s7, 0x20004000
buffer_load_u16 v4, v0, s[4:7], s2 idxen ; => v4=0
s_buffer_load_b32 s8, s[4:7], 4         ; => s8=0x87868584

; Lane L loads the bytes from 8 * L.
global_load_tr8_b64 v[4:5], v1, s[10:11] ; => v4=0x18100800 v5[9]=0x79716961
ds_load_tr8_b64 v[4:5], v1              ; => v4=0x18100800 v5=0x58504840 v4[9]=0x39312921 v4[16]=0x98908880
ds_load_tr4_b64 v[4:5], v1              ; => v4=0x80808080 v4[1]=0x33221100 v5[17]=0xffeeddcc
v_lshlrev_b32 v1, 4, v0
ds_load_tr6_b96 v[4:6], v1              ; => v4=0x00c20400 v5=0x0400c204 v6=0xc20400c2
ds_load_tr16_b128 v[4:7], v1            ; => v4=0x11100100 v7[1]=0x73726362
