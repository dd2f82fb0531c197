core_sources += files(
  'choice.c', 'content.c', 'folder.c', 'read.c', 'text_bundle.c',
)
