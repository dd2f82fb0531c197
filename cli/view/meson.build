cli_sources += files('subject.c', 'view.c')
cli_dependencies += viz
