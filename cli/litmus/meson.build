cli_sources += files('batch.c', 'litmus.c', 'options.c')
