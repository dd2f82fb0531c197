unit_tests += {
  'values': files('values/algebra.c', 'values/evaluation.c', 'values/formulas.c', 'values/random_kernels.c'),
}
unit_tests += {'check': files('flow.c', 'paths.c', 'hazards.c', 'order.c', 'order_barriers.c', 'registers.c', 'rule_cases.c')}
fuzz_targets += {'baseline': files('fuzz_baseline.c')}
