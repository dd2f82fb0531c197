cli_sources += files('check.c')
