cli_sources += files('batch.c', 'litmus.c', 'lower.c', 'options.c')
