core_sources += files(
  'acceptance.c', 'check.c', 'counters.c', 'footprints.c', 'indexing.c', 'inspection.c', 'precise.c', 'slack.c',
  'verdicts.c',
  'flow/blocks.c', 'flow/graph.c', 'flow/routine.c', 'flow/search.c', 'flow/solver.c',
)
subdir('order')
subdir('hazards')
subdir('paths')
subdir('values')
