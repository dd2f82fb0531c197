cli_sources += files('argument_spec.c', 'host_memory.c', 'kernel_choice.c', 'launch_options.c', 'run.c', 'schedule_options.c')
