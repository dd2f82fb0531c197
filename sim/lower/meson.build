core_sources += files('expand.c', 'lowering.c', 'lower.c', 'text.c')
