cli_sources += files('batch.c', 'check.c')
