core_sources += files(
  'algebra.c', 'arithmetic.c', 'bitwise.c', 'formulas.c', 'launch.c', 'numbers.c', 'registers.c', 'sums.c', 'value.c',
)
