"""Kernels with one verdict each."""

TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"\n'
CLEAN = "v_mov_b32 v0, 0\n"
BROKEN = "s_load_b32 s4, s[0:1], 0\nv_mov_b32 v0, s4\n"
WARNED = "v_add_f32 v1, s8, v0\ns_mov_b32 s8, 1.0\nv_add_f32 v1, s8, v1\n"
UNDECIDED = "s_load_b64 s[4:5], s[0:1], 0\ns_wait_kmcnt 0\ns_setpc_b64 s[4:5]\n"


def kernel(name, body):
    return f".type {name},@function\n{name}:\n{body}s_endpgm\n"


def write(path, code):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(TARGET + code)
    return path
