core_sources += files('arena.c', 'input_bytes.c', 'json.c', 'large_pages.c', 'output_file.c', 'problem.c', 'search.c', 'suggest.c', 'text.c', 'threads.c')
