unit_tests += {'check': files('flow.c', 'hazards.c', 'order.c', 'registers.c', 'rule_cases.c')}
fuzz_targets += {'baseline': files('fuzz_baseline.c')}
