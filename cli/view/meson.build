cli_sources += files('trace_options.c', 'view.c')
