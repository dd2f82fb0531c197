cli_sources += files('view.c')
