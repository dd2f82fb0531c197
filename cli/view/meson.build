cli_sources += files('subject.c', 'trace_options.c', 'view.c', 'viewer.c')
cli_dependencies += viz
