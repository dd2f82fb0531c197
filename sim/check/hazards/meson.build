core_sources += files('gfx10.c', 'gfx125x.c', 'gfx9.c', 'hazards.c', 'sgpr.c', 'vgpr.c', 'wording.c')
