/* LLVM, found and loaded when an input first needs it. No LLVM header or library is needed to build. */
#pragma once

#include "isa/reading.h"

enum { LLVM_OLDEST_VERSION = 20 };

struct llvm {
    unsigned version;
    char *prefix; /* The folder that holds lib/ and bin/. */

    /* From llvm-c/Disassembler.h. */
    void *(*create_disassembler)(const char *triple, const char *cpu, const char *features, void *info,
                                 int tag_type, void *operand_callback, void *symbol_callback);
    size_t (*disassemble)(void *disassembler, const uint8_t *bytes, uint64_t size, uint64_t address,
                          char *text, size_t text_size);
    void (*dispose_disassembler)(void *disassembler);

    /* llvm::itaniumDemangle, whose string_view is passed as a length and a pointer. May be NULL. */
    char *(*demangle)(size_t length, const char *name, bool with_parameters);
};

#define LLVM_TRIPLE "amdgcn-amd-amdhsa"

/* The LLVM that the options name, or else the newest that is installed. It stays loaded. NULL after adding a
 * problem. */
const struct llvm *llvm_load(const struct reading *reading);

/* `target`, or if it is newer than this LLVM, an older one that has the same encodings. For gfx117x those
 * of matrix instructions differ. */
const struct target *llvm_processor_for(const struct llvm *llvm, const struct target *target);

/* The path of llvm-mc, which the caller frees, or NULL. */
char *llvm_find_assembler(const struct llvm *llvm);

/* The C++ name that `symbol` stands for, which the caller frees, or NULL. */
char *llvm_demangle(const struct llvm *llvm, const char *symbol);

/* Where ROCm would be. */
const char *rocm_root(void);
/* The paths that are `folder` and then a match of a shell pattern, with the highest version numbers first. */
GPtrArray *paths_newest_first(const char *folder, const char *pattern);
