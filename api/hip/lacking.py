#!/usr/bin/env python3
"""lacking.py EXPORTS: prints a weak definition of each exported name, which says that the call is lacking."""

import re
import sys
from pathlib import Path

print('/* Generated from exports.map by lacking.py. */\n#include "api/hip/reports.h"')
for name in re.findall(r"(\w+);", Path(sys.argv[1]).read_text(encoding="utf-8")):
    print(f"__attribute__((weak)) HIP_API {name}(void) {{ HIP_CALL; return lacking(NULL); }}")
