core_sources += files('expand.c', 'generations.c', 'lower.c', 'text.c')
