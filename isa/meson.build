core_sources += files(
  'descriptor.c', 'fence.c', 'mnemonic_words.c', 'opcode.c', 'program.c', 'registers.c', 'target.c',
  'types.c', 'vgpr_banks.c', 'waits.c',
)
subdir('text')
subdir('object')
