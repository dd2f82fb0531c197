; Wave 0 produces, wave 1 consumes, in one loop. The store lacks s_wait_dscnt 0 before its barrier.
  v_readfirstlane_b32 s4, v0
  v_and_b32 v1, 31, v0
  v_lshlrev_b32 v1, 2, v1
  s_mov_b32 s5, 0
top:
  s_cmp_eq_u32 s4, 0
  s_cbranch_scc0 consumer
  ds_store_b32 v1, v0
  s_barrier_signal -1 ; BUG barrier-lds-store error
  s_barrier_wait -1
  s_branch join
consumer:
  s_barrier_signal -1
  s_barrier_wait -1
  ds_load_b32 v2, v1
join:
  s_wait_dscnt 0
  s_barrier_signal -1
  s_barrier_wait -1
  s_add_co_u32 s5, s5, 1
  s_cmp_lt_u32 s5, 4
  s_cbranch_scc1 top
  s_endpgm
