"""Compiler output with its load, LDS and scalar waits taken out."""

import re

STRIPPED = re.compile(r"^\ts_wait(_(load|ds|km|sample|bvh)cnt(_dscnt)?|cnt) .*\n", re.M)
ANY_WAIT = re.compile(r"^\s*s_wait(?!_alu|cnt_depctr)", re.M)


def strip(text):
    """What was combined with a wait for stores leaves that part behind."""
    stores_only = re.sub(
        r"s_wait_storecnt_dscnt (0x\w+)", lambda wait: f"s_wait_storecnt {int(wait[1], 0) >> 8}", text
    )
    return STRIPPED.sub("", stores_only)


def count_waits(text):
    return len(ANY_WAIT.findall(text))


def without_waits(text):
    return [line for line in text.splitlines() if not ANY_WAIT.match(line)]
