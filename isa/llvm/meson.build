core_sources += files(
  'assembler.c', 'crash_guard.c', 'decoder.c', 'disassembler.c', 'disassembly_cache.c', 'encoding_map.c',
  'llvm.c',
)
