cli_sources += files('baseline_options.c', 'batch.c', 'check.c', 'kernel_choice.c')
