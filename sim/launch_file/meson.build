core_sources += files('array.c', 'contents.c', 'launch_file.c', 'npy.c', 'reader.c', 'results.c', 'writing.c')
