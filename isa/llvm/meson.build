core_sources += files(
  'assembler.c', 'compiler.c', 'crash_guard.c', 'decoder.c', 'disassembler.c', 'disassembly_cache.c',
  'encoding_map.c', 'llvm.c', 'tool.c', 'toolchain.c', 'unused_bits.c',
)

work_items = import('fs').read('work_items.cl').replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
configure_file(output: 'work_items_source.h', configuration: {'WORK_ITEMS_SOURCE': '"@0@"'.format(work_items)})
