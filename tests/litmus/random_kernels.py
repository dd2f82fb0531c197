"""Seeded random kernels: hand-offs by barriers and flags, with a step left out now and then."""

import random

DATA, OWN, FLAGS, RESULTS = 0, 512, 1024, 2048  # Offsets in the one buffer. LDS has all but the last.
BUFFER_BYTES = 4096
SE, DEV = " scope:SCOPE_SE", " scope:SCOPE_DEV"
DRAIN = ["s_wait_loadcnt_dscnt 0", "s_wait_kmcnt 0"]


class Kernel:
    def __init__(self, seed, target):
        self.target = target
        self.rng = rng = random.Random(seed)
        self.groups, self.waves = rng.choice([(1, 2), (2, 1), (2, 1), (2, 2), (3, 1), (1, 3)])
        self.wgp_mode = rng.random() < 0.6
        self.lanes = rng.choice([1, 1, 2, 4])
        self.is_new = target == "gfx1250"
        self.is_cluster = self.is_new and self.groups > 1 and rng.random() < 0.5
        self.code = [[] for _ in range(self.groups * self.waves)]
        self.count = 0
        for episode in range(rng.randint(1, 2)):
            self.hand_off(episode)
            if rng.random() < 0.5:
                self.contend(episode)

    def maybe(self, *lines):
        return list(lines) if self.rng.random() < 0.9 else []

    def access(self, wave, in_lds, offset, writes):
        """v1 to v3 hold the lane's number times 1, 4 and 8. v10 adds up what the wave reads."""
        rng = self.rng
        size, address = rng.choice([("b32", "v2"), ("b32", "v2"), ("b64", "v3"), ("b8", "v1")])
        data, place = "v[4:5]" if size == "b64" else "v4", f"offset:{offset + rng.choice([0, 0, 0, 8])}"
        self.count += 1
        if self.is_new and rng.random() < 0.4:
            self.copy(wave, in_lds == writes, offset, in_lds)
        elif writes:
            store = (
                f"ds_store_{size} {address}, {data}"
                if in_lds
                else f"global_store_{size} {address}, {data}, s[2:3]"
            )
            self.code[wave] += [f"v_add_nc_u32 v4, {self.count}, v1", "v_mov_b32 v5, v4", f"{store} {place}"]
        else:
            size = size.replace("b8", "u8")
            space, base = ("ds", "") if in_lds else ("global", ", s[2:3]")
            load = f"{space}_load_{size} {data}, {address}{base}"
            self.code[wave] += [f"{load} {place}", *DRAIN, "v_mad_u32_u24 v10, v10, 7, v4"]

    def copy(self, wave, is_load, offset, in_lds):
        """The other side is the wave's own."""
        own = OWN + 16 * wave
        lds_offset, global_offset = (offset, own) if in_lds else (own, offset)
        lines = [f"v_add_nc_u32 v8, {lds_offset}, v2", f"v_add_nc_u32 v9, {global_offset}, v2"]
        if is_load:
            lines += ["global_load_async_to_lds_b32 v8, v9, s[2:3]"]
        else:
            fill = [] if in_lds else [f"v_mov_b32 v4, {self.count}", "ds_store_b32 v8, v4", DRAIN[0]]
            lines += [*fill, "global_store_async_from_lds_b32 v9, v8, s[2:3]"]
        self.code[wave] += lines + self.maybe("s_wait_asynccnt 0")

    def flag(self, first, second, offset, scope):
        """`scope` is None for a flag in LDS."""
        store, load = f"ds_store_b32 v0, v6 offset:{offset}", f"ds_load_b32 v7, v0 offset:{offset}"
        if scope is not None:
            store = self.rng.choice(["global_store_b32", "global_atomic_add_u32"])
            store += f" v0, v6, s[2:3] offset:{offset}{scope}"
            load = f"global_load_b32 v7, v0, s[2:3] offset:{offset}{scope}"
        self.code[first] += [store]
        self.code[second] += [f".Lpoll{offset}:", load, *DRAIN, "v_cmp_eq_u32 vcc_lo, 0, v7"]
        self.code[second] += [f"s_cbranch_vccnz .Lpoll{offset}"]

    def hand_off(self, episode):
        rng = self.rng
        first, second = rng.sample(range(len(self.code)), 2)
        group = first // self.waves
        are_peers = group == second // self.waves
        in_lds = are_peers and rng.random() < 0.4
        if are_peers:
            scope = SE if self.wgp_mode and not self.is_new else ""
        else:
            scope = SE if self.is_cluster else DEV
        writes = rng.choice([(True, False), (True, False), (True, False), (False, True), (True, True)])
        self.access(first, in_lds, DATA + 64 * episode, writes[0])
        self.code[first] += self.maybe("s_wait_storecnt 0", "s_wait_dscnt 0")
        if self.is_new and scope == DEV:
            self.code[first] += [*self.maybe(f"global_wb{DEV}"), "s_wait_storecnt 0"]
        if self.is_cluster and self.waves == 1 and rng.random() < 0.5:
            for code in self.code:
                code += ["s_barrier_signal -3", "s_barrier_wait -3"]
        elif are_peers and rng.random() < 0.5:
            for wave in range(group * self.waves, (group + 1) * self.waves):
                self.code[wave] += ["s_barrier_signal -1", "s_barrier_wait -1"]
        else:
            self.flag(first, second, FLAGS + 4 * episode, None if are_peers and rng.random() < 0.4 else scope)
        self.code[second] += self.maybe(f"global_inv{scope if rng.random() < 0.9 else SE}")
        self.code[second] += self.maybe(DRAIN[0]) if self.is_new else []
        self.access(second, in_lds, DATA + 64 * episode, writes[1])

    def contend(self, episode):
        """Atomics of two waves on the same words."""
        for wave in self.rng.sample(range(len(self.code)), 2):
            place = f"s[2:3] offset:{FLAGS + 64 * (episode + 1)}"
            address = self.rng.choice(["v0", "v2"])
            load = f"global_load_b32 v7, {address}, {place}{DEV}"
            atomic = f"global_atomic_add_u32 v7, {address}, v6, {place} th:TH_ATOMIC_RETURN{DEV}"
            silent = f"global_atomic_add_u32 {address}, v6, {place}{DEV}"
            self.code[wave] += [
                self.rng.choice([load, atomic, atomic, silent, silent]),
                *DRAIN,
                "v_mad_u32_u24 v10, v10, 7, v7",
            ]

    def options(self):
        cluster = ["--cluster", self.groups] * self.is_cluster
        shape = ["--grid", self.groups, "--block", 32 * self.waves]
        return [*shape, "--arg", f"buffer:{BUFFER_BYTES}", *cluster]

    def text(self):
        lines = [f'.amdgcn_target "amdgcn-amd-amdhsa--{self.target}"', ".text", "k:"]
        lines += ["s_load_b64 s[2:3], s[0:1], 0"]
        lines += ["s_and_b32 s5, ttmp6, 15" if self.is_cluster else "s_mov_b32 s5, ttmp9"]
        lines += ["v_readfirstlane_b32 s4, v0", "s_lshr_b32 s4, s4, 5", f"s_mul_i32 s5, s5, {self.waves}"]
        lines += [
            "s_add_co_u32 s4, s4, s5",
            "v_and_b32 v1, 31, v0",
            f"s_mov_b32 exec_lo, {(1 << self.lanes) - 1}",
        ]
        lines += ["v_lshlrev_b32 v2, 2, v1", "v_lshlrev_b32 v3, 3, v1", "v_mov_b32 v0, 0", "v_mov_b32 v6, 1"]
        lines += ["v_mov_b32 v10, 0", "s_wait_kmcnt 0"]
        for wave, code in enumerate(self.code):
            lines += [f"s_cmp_eq_u32 s4, {wave}", f"s_cbranch_scc0 .Lafter{wave}", *code]
            lines += [
                f"global_store_b32 v2, v10, s[2:3] offset:{RESULTS + 16 * wave}",
                "s_endpgm",
                f".Lafter{wave}:",
            ]
        fields = dict(
            user_sgpr_kernarg_segment_ptr=1, wavefront_size32=1, next_free_vgpr=16, next_free_sgpr=8
        )
        fields.update(group_segment_fixed_size=RESULTS, kernarg_size=8)
        fields.update({} if self.is_new else dict(workgroup_processor_mode=int(self.wgp_mode)))
        lines += [
            "s_endpgm",
            ".amdhsa_kernel k",
            *(f".amdhsa_{name} {value}" for name, value in fields.items()),
        ]
        return "\n".join([*lines, ".end_amdhsa_kernel\n"])
