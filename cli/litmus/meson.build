cli_sources += files('litmus.c', 'lower.c')
