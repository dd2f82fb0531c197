core_sources += files(
  'classes.c', 'common.c', 'dependence.c', 'forwarding.c', 'gfx10.c', 'gfx125x.c', 'gfx9.c',
  'hazards.c', 'matrix_passes.c', 'parameter_loads.c', 'profiles.c', 'sgpr.c', 'shortfalls.c',
  'transcendentals.c', 'unallocated.c', 'unwritten.c', 'wait_paths.c', 'wait_states.c', 'wait_table.c',
  'windows.c',
)
