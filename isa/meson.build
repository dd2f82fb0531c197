core_sources += files(
  'allocation.c', 'classify.c', 'descriptor.c', 'fence.c', 'layout.c', 'metadata.c', 'metadata_tree.c',
  'mnemonic_words.c', 'omission.c', 'opcode.c', 'program.c', 'reading.c', 'registers.c', 'segments.c',
  'selection.c', 'target.c', 'types.c', 'vgpr_banks.c', 'waits.c',
)
foreach folder : ['parser', 'text', 'llvm', 'disassembly', 'binary', 'listing', 'macros', 'input']
  subdir(folder)
endforeach

foreach name : ['libelf', 'libdw', 'libzstd', 'zlib', 'yaml-0.1']
  core_dependencies += dependency(name, include_type: 'system')
endforeach
core_dependencies += [dependency('msgpack-c', 'msgpack', include_type: 'system'), cc.find_library('dl', required: false)]
