core_sources += files('array.c', 'contents.c', 'launch_file.c', 'reader.c', 'results.c', 'writing.c')
