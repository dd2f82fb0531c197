core_sources += files('../input.c', '../metadata.c', '../metadata_tree.c', 'content.c', 'folder.c')
core_dependencies += [
  dependency('yaml-0.1', include_type: 'system'),
  dependency('msgpack-c', 'msgpack', include_type: 'system'),
]
