core_sources += files(
  '../input.c', '../metadata.c', '../metadata_tree.c',
  'aco_listing.c', 'assembler.c', 'attribution.c', 'bundle.c', 'choice.c', 'code_object.c', 'code_symbols.c',
  'container.c', 'content.c', 'crash_guard.c', 'decoder.c', 'disassembler.c', 'disassembly_cache.c',
  'dwarf_lines.c', 'elf_file.c', 'encoding_map.c', 'expansion.c', 'folder.c', 'image.c', 'inflater.c',
  'layout.c', 'listing.c', 'llvm.c', 'marked_text.c', 'objdump_listing.c', 'reading.c', 'relocation.c',
  'source_lines.c', 'text_bundle.c',
)
foreach name : ['libelf', 'libdw', 'libzstd', 'zlib', 'yaml-0.1']
  core_dependencies += dependency(name, include_type: 'system')
endforeach
core_dependencies += [dependency('msgpack-c', 'msgpack', include_type: 'system'), cc.find_library('dl', required: false)]
