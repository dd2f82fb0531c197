/* What LLVM holds when its disassembler crashes is lost. Include this in one file of a program. */
#pragma once

const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libLLVM";
}
