"""llvm-objdump's listings and Mesa's ACO dumps."""

from pathlib import Path

import pytest

from tests.object.forms import check, errors, line_of, write
from tests.support.tools import needs_llvm, wavesim

SAMPLES = Path(__file__).parent / "seeds" / "listing"
OBJDUMP = (SAMPLES / "objdump.lst").read_text()
ACO = (SAMPLES / "aco.txt").read_text()
USE = "v_mov_b32_e32"


def without(text, marker):
    return "".join(line for line in text.splitlines(keepends=True) if marker not in line)


def test_listing_is_clean(tmp_path):
    assert check(write(tmp_path / "k", OBJDUMP), status=0)["summary"]["instructions"] == 7


@pytest.mark.parametrize(
    "text",
    [
        without(OBJDUMP, "001010:"),
        without(OBJDUMP, "001018:"),
        without(OBJDUMP, "001018:").replace("\n", "\r\n"),
        OBJDUMP.replace("s_wait_loadcnt 0x0", "s_wait_loadcnt 0x1", 1),
        ".text\n" + without(OBJDUMP, "001010:").partition(".text:\n")[2],
        without(OBJDUMP, "001010:").replace("000000001", "7F3A12341"),
    ],
    ids=["deleted", "branch target deleted", "CRLF", "edited", "pasted", "loaded"],
)
def test_fault_points_at_the_listings_line(tmp_path, text):
    assert errors(check(write(tmp_path / "k", text), status=1), "line") == [line_of(text, USE)]


def test_line_may_be_added_to_a_listing(tmp_path):
    faulty = without(OBJDUMP, "s_wait_loadcnt")
    assert "k.cl:7" in wavesim("check", write(tmp_path / "k", faulty), status=1).stdout
    edge = "\ts_branch 1"
    mended = faulty.replace(edge, f"s_wait_loadcnt 0\n{edge}").replace("shown>:", "shown>:\ns_wait_idle")
    check(write(tmp_path / "k", mended), status=0)
    allowed = faulty.replace("7e040301", "7e040301 ; wavesim: allow missing-wait why")
    check(write(tmp_path / "k", allowed), status=0)
    conditional = OBJDUMP.replace(edge, f".if 0\n{edge}")
    assert "cannot have macros" in wavesim("check", write(tmp_path / "k", conditional), status=2).stderr


def test_nothing_is_trusted_after_an_undecoded_word(tmp_path):
    text = OBJDUMP.replace("s_wait_loadcnt 0x0  ", ".long 0xd0310000  ", 1)
    text = text.replace("s_branch 1", "v_mov_b32 v3, v1")
    assert not errors(check(write(tmp_path / "k", text), status=3), "line")


def test_assembly_may_quote_a_listing(tmp_path):
    text = f"/*{OBJDUMP}*/\n.set last, 1\nv_mov_b32 v0, v[last]\ns_endpgm\n"
    assert check(write(tmp_path / "k.s", text), status=0)["summary"]["instructions"] == 2


def test_listing_for_another_target(tmp_path):
    path = write(tmp_path / "k", OBJDUMP.replace("s_wait_loadcnt 0x0", "s_waitcnt_vscnt null, 0"))
    assert "--target" in wavesim("check", path, status=2).stderr


@needs_llvm
@pytest.mark.parametrize("text", [ACO, ACO.partition("disasm:\n")[2]], ids=["dump", "excerpt"])
def test_aco_words_give_the_real_registers(tmp_path, text):
    assert check(write(tmp_path / "k", text), status=0)["summary"]["instructions"] == 10
    for faulty in [without(text, "s_wait_loadcnt"), text.replace("s_wait_loadcnt 0x0", "s_wait_loadcnt 0x1")]:
        assert errors(check(write(tmp_path / "k", faulty), status=1), "line") == [line_of(faulty, USE)]


@needs_llvm
def test_aco_shaders_are_apart(tmp_path):
    report = check(write(tmp_path / "k", ACO + without(ACO, "s_wait_loadcnt") + ACO), status=1)
    assert report["summary"]["kernels"] == 3
    assert errors(report, "kernel") == ["Compute Shader 2"]


@needs_llvm
def test_aco_dump_for_another_target(tmp_path):
    path = write(tmp_path / "k", "disasm:\nBB0:\n\ts_endpgm ; bf810000\n")
    assert "--target" in wavesim("check", path, status=2).stderr
    check(path, "--target", "gfx1030", status=0)
