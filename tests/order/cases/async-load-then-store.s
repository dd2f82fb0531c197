; An async store reads LDS that an async load is still filling.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
v_mov_b32 v1, 0
global_load_async_to_lds_b32 v1, v0, s[2:3]
global_store_async_from_lds_b32 v0, v1, s[0:1] ; BUG lds-copy error
s_wait_asynccnt 0
s_endpgm
