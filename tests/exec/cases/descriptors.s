s_mov_b32 s2, 256
s_mov_b32 s3, 0x30004000
buffer_load_b32 v1, off, s[0:3], null offset:16 ; => v1=0x13121110
; With no format it is unbound, and with another type it is no buffer.
s_mov_b32 s3, 0x30000000
buffer_load_b32 v1, off, s[0:3], null offset:16 ; => v1=0
buffer_store_b32 v1, off, s[0:3], null offset:16
s_mov_b32 s3, 0xb0004000
buffer_store_b32 v1, off, s[0:3], null offset:16
s_buffer_load_b32 s4, s[0:3], 16        ; => s4=0x13121110

; A scalar load ignores the stride's scale, and the low bits of each term of its address.
s_mov_b32 s1, 0x40000
s_mov_b32 s2, 2
s_mov_b32 s3, 0x44000
s_buffer_load_b32 s4, s[0:3], 8         ; => s4=0
s_mov_b32 s5, 3
s_buffer_load_b32 s4, s[0:3], s5 offset:7 ; => s4=0x07060504
s_mov_b64 s[6:7], 2
s_load_b32 s4, s[6:7], s5 offset:3      ; => s4=0x03020100

; A flat address in LDS has 17 bits.
s_mov_b64 s[6:7], src_shared_base
v_mov_b32 v2, 0x20008
v_mov_b32 v3, s7
flat_load_b32 v1, v[2:3]                ; => v1=0x0b0a0908

; Outside a trap handler, a TTMP keeps its value.
s_cmp_eq_u32 0, 1
s_or_b32 ttmp9, 7, 0                    ; => ttmp9=0 scc=0
v_readfirstlane_b32 ttmp9, v1           ; => ttmp9=0
s_load_b32 ttmp9, s[8:9], 4             ; => ttmp9=0
s_and_saveexec_b32 ttmp9, 5             ; => ttmp9=0 exec_lo=5
