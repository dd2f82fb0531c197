"""Single kernels of about `size` instructions, in the shapes that strain an analysis."""

LOAD = "global_load_b32 v{}, v0, s[0:1] offset:{}"


def straight(size):
    return [
        f"{LOAD.format(1 + i % 200, i % 4096)}\ns_wait_loadcnt 0\nv_add_f32 v201, v{1 + i % 200}, v201"
        for i in range(size // 3)
    ]


def diamonds(size):
    """Each arm leaves its own load pending, so the joins have something to merge."""
    return [f"s_cbranch_scc1 .L{i}\nds_load_b32 v{1 + i % 100}, v0\n.L{i}: v_nop" for i in range(size // 3)]


def nested_loops(size):
    depth = size // 3
    opening = [f".L{i}: v_add_f32 v2, v2, v2" for i in range(depth)]
    closing = [f"s_wait_loadcnt 1\ns_cbranch_scc1 .L{i}" for i in reversed(range(depth))]
    return [*opening, "ds_load_b32 v1, v0", *closing]


def findings(size):
    return [f"{LOAD.format(1, i % 4096)}\nv_add_f32 v2, v1, v2\nv_nop" for i in range(size // 3)]


def barriers(size):
    return ["ds_store_b32 v1, v0\ns_barrier_signal -1\ns_barrier_wait -1"] * (size // 3)


def calls(size):
    return [
        *["s_call_b64 s[20:21], .Lsub\nv_nop\nv_nop"] * (size // 3),
        "s_endpgm\n.Lsub: ds_store_b32 v1, v0\ns_setpc_b64 s[20:21]",
    ]


SHAPES = {shape.__name__: shape for shape in (straight, diamonds, nested_loops, findings, barriers, calls)}


def kernel(shape, size):
    return "\n".join(
        ['.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"', "k:", *SHAPES[shape](size), "s_endpgm\n"]
    )
