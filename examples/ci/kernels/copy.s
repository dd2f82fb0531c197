; The kernel that the CI examples check. Delete either wait to see them fail.
    .amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
copy:
    s_load_b128 s[4:7], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    s_wait_kmcnt 0
    global_load_b32 v1, v0, s[4:5]
    s_wait_loadcnt 0
    global_store_b32 v0, v1, s[6:7]
    s_endpgm
