executable('lower-table', 'lower_table.c', dependencies: core)
fuzz_targets += {
  'litmus': files('fuzz_litmus.c') + text_mutator,
  'sequences': files('fuzz_sequences.c') + text_mutator,
}
unit_tests += {'litmus': files('fences.c')}
