.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
.macro USE src
  V_MOV_B32 V2, v[\src] ; wavesim: allow missing-wait a reason
.endm
.globl k
.type k,@function
.file 1 "k.cl"
.p2align 8
k: s_getpc_b64 s[4:5]
  s_add_co_u32 s4, s4, table@gotpcrel32@lo+4
  .loc 1 3 4
  global_load_b32 v1, v0, s[0:1] scope:scope_dev /* a
  comment */
  s_cbranch_scc0 -4
  ; wavesim: fence .acquire, .agent, .global
  USE 1
  s_endpgm
.size k, . - k
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.data
table: .quad k
