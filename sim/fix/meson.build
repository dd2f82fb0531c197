core_sources += files('attempt.c', 'edits.c', 'fix.c', 'plan.c', 'render.c')
