core_sources += files('savings.c')
