core_sources += files(
  'branches.c', 'definitions.c', 'in_flight.c', 'induction.c', 'jumps.c', 'lookup.c', 'path_notes.c', 'paths.c', 'pointers.c',
  'search.c', 'sites.c', 'trials.c', 'values.c',
)
