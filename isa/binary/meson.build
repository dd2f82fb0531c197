core_sources += files(
  'bundle.c', 'code_object.c', 'code_symbols.c', 'container.c', 'dwarf_lines.c', 'elf_file.c', 'embedded.c',
  'image.c', 'inflater.c', 'relocation.c', 'relocation_list.c', 'sweep.c',
)
