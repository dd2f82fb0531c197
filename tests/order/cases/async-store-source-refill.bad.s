.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
; A tensor copy refills LDS that an async store of the same wave is still reading.
k:
  s_load_b128 s[4:7], s[0:1], 0x0
  v_lshlrev_b32 v1, 2, v0
  s_wait_kmcnt 0
  ; Descriptor: one row of 32 dwords, to LDS byte 128 * wave (s9).
  v_readfirstlane_b32 s2, v1
  s_mov_b32 s8, 1
  s_mov_b32 s9, s2
  s_add_co_u32 s10, s4, s2
  s_or_b32 s11, s5, 0x80000000
  s_mov_b32 s12, 0x20000
  s_mov_b32 s13, 0x200000
  s_mov_b32 s14, 0x10000
  s_mov_b32 s15, 0x200000
  s_mov_b32 s16, 1
  s_mov_b32 s17, 32
  s_mov_b64 s[18:19], 0
  ds_store_b32 v1, v0
  s_wait_dscnt 0
  global_store_async_from_lds_b32 v1, v1, s[6:7]
  tensor_load_to_lds s[8:11], s[12:19] ; BUG lds-copy error
  s_wait_tensorcnt 0
  s_wait_asynccnt 0
  s_endpgm
