core_sources += files(
  'comments.c', 'data.c', 'directives.c', 'distances.c', 'functions.c', 'link.c', 'locations.c', 'named_target.c',
  'reader.c', 'sections.c',
)
