core_sources += files(
  'cache.c', 'decoder.c', 'disassembler.c', 'encoding_map.c', 'pattern.c', 'template.c', 'unused_bits.c',
)
