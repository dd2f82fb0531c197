cli_sources += files('argument_spec.c', 'host_memory.c', 'launch_options.c', 'run.c')
