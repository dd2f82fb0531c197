core_sources += files('arena.c', 'output_file.c', 'problem.c', 'suggest.c', 'text.c')
