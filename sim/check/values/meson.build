core_sources += files(
  'algebra.c', 'arithmetic.c', 'bitwise.c', 'bounds.c', 'conditions.c', 'formulas.c', 'launch.c', 'narrowing.c',
  'numbers.c', 'registers.c', 'sums.c', 'trips.c', 'value.c',
)
