; The trace and the baseline beside this kernel were written for it.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
stored:
	v_lshlrev_b32 v0, 2, v0
	s_load_b64 s[2:3], s[0:1], 0
	s_wait_kmcnt 0
	global_load_b32 v1, v0, s[2:3]
	ds_store_b32 v0, v1
	s_barrier_signal -1
	s_barrier_wait -1
	v_xor_b32 v3, 0x80, v0
	ds_load_b32 v2, v3
	global_store_b32 v0, v2, s[2:3]
	s_endpgm
