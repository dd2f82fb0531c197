"""Running bare snippets and the example kernels."""

from tests.support.tools import ROOT, wavesim_json

EXAMPLES = ROOT / "examples" / "kernels"
# s[4:5] and s[6:7] are two buffers, and v1 is the work-item's offset into a row of words.
PROLOGUE = "s_load_b128 s[4:7], s[0:1], 0x0\nv_lshlrev_b32 v1, 2, v0\ns_wait_kmcnt 0\n"
BARRIER = "s_barrier_signal -1\ns_barrier_wait -1\n"


def run(code, *options, status=None):
    return wavesim_json("run", "-", *options, stdin=code, status=status)


def arguments(*specs):
    return [word for spec in specs for word in ("--arg", spec)]


def places(report):
    return [(finding["rule"], finding["line"]) for finding in report["findings"]]


def line_of(code, text):
    return next(number for number, line in enumerate(code.splitlines(), 1) if text in line)


def without(code, text, nth=0):
    """Blanks the nth line that holds the text, so that the others keep their numbers."""
    lines = code.splitlines()
    lines[[index for index, line in enumerate(lines) if text in line][nth]] = ""
    return "\n".join(lines) + "\n"


def kernel(code, **fields):
    """With a descriptor, which gives the address of the arguments in s[0:1]."""
    fields = {"next_free_vgpr": 32, "next_free_sgpr": 32, "user_sgpr_kernarg_segment_ptr": 1, **fields}
    descriptor = "".join(f".amdhsa_{name} {value}\n" for name, value in fields.items())
    return f"k:\n{code}.rodata\n.amdhsa_kernel k\n{descriptor}.end_amdhsa_kernel\n"
