core_sources += files('expand.c', 'lowering.c', 'query.c', 'replacements.c', 'lower.c', 'text.c')
