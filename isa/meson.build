core_sources += files('descriptor.c', 'program.c', 'target.c')
subdir('object')
