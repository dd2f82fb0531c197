cli_sources += files('subject.c', 'view.c', 'viewer.c')
cli_dependencies += viz
