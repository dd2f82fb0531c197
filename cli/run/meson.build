cli_sources += files('argument_spec.c', 'launch_options.c', 'run.c')
