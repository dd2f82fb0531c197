cli_sources += files('run.c')
