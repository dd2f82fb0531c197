core_sources += files(
  'descriptor.c', 'fence.c', 'opcode.c', 'program.c', 'registers.c', 'target.c', 'vgpr_banks.c', 'waits.c',
)
subdir('text')
subdir('object')
