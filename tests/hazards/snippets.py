"""Snippets that say what `check` must find in them."""

from tests.support.tools import wavesim_json

EXPERT = "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2|"


def in_target(target, text):
    return f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"\n{text}\n'


def kernel(text, **fields):
    """Gives a snippet a descriptor."""
    fields = {"user_sgpr_kernarg_segment_ptr": 1, "next_free_vgpr": 16, "next_free_sgpr": 24, **fields}
    descriptor = "".join(f"|.amdhsa_{name} {value}" for name, value in fields.items())
    return f"k:|{text}|s_endpgm|.rodata|.p2align 6|.amdhsa_kernel k{descriptor}|.end_amdhsa_kernel"


def findings_in(target, text):
    return wavesim_json("check", "-", stdin=in_target(target, text))["findings"]


def findings_by_kernel(target, kernels):
    """Checks many lists of lines at once, each as a kernel."""
    wrapped = ([f".type k{i},@function", f"k{i}:", *lines, "s_endpgm"] for i, lines in enumerate(kernels))
    found = findings_in(target, "\n".join(line for lines in wrapped for line in lines))
    return [[finding for finding in found if finding["kernel"] == f"k{i}"] for i in range(len(kernels))]


def check(target, text):
    """'|' separates lines. One with a finding ends in `; RULE SEVERITY`, and perhaps in its mend.

    The lines of a mend are joined by " / ". No other line may have a finding.
    """
    lines = text.split("|")
    wanted = [(number, line.partition("; ")[2]) for number, line in enumerate(lines, 2) if "; " in line]
    found = []
    for finding in findings_in(target, "\n".join(lines)):
        words = [finding["rule"], finding["severity"]]
        if len(dict(wanted).get(finding["line"], "").split()) > 2:
            words.append(finding.get("mend", "").replace("\n", " / "))
        found.append((finding["line"], " ".join(words)))
    assert found == wanted
