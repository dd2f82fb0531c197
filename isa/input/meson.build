core_sources += files(
  'choice.c', 'content.c', 'folder.c', 'generation.c', 'read.c', 'text.c', 'text_bundle.c',
)
