core_sources += files(
  'check.c', 'counters.c', 'inspection.c', 'precise.c', 'slack.c', 'verdicts.c',
  'flow/blocks.c', 'flow/guards.c', 'flow/pointers.c', 'flow/range.c', 'flow/routine.c', 'flow/search.c', 'flow/solver.c',
  'flow/values.c',
  'hazards/gfx10.c', 'hazards/gfx125x.c', 'hazards/gfx9.c', 'hazards/operands.c', 'hazards/sgpr.c',
  'hazards/vgpr.c',
)
subdir('order')
