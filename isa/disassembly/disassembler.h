/* LLVM's disassembler for one target, made safe to call on any bytes. It serves one thread. */
#pragma once

#include "isa/disassembly/machine_code.h"
#include "isa/llvm/llvm.h"

struct disassembler;

/* NULL if this LLVM does not know the target. `wave64` is the size that is likely to be asked for. */
struct disassembler *disassembler_new(const struct llvm *llvm, const struct target *target, bool wave64,
                                      const struct input_options *options);
void disassembler_free(struct disassembler *disassembler);

/* The text of the instruction that the bytes start with, valid until the next call; `size` is cut down to
 * that instruction's. NULL if LLVM cannot decode them, or crashes, which sets `crashed`. */
const char *disassembler_run(struct disassembler *disassembler, struct machine_code *code, bool *crashed);
