core_sources += files(
  'comments.c', 'data.c', 'directives.c', 'distances.c', 'link.c', 'locations.c', 'reader.c', 'sections.c',
)
