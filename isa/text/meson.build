core_sources += files('comments.c', 'data.c', 'directives.c', 'link.c', 'locations.c', 'reader.c')
