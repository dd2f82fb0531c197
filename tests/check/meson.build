unit_tests += {'check': files('flow.c', 'hazards.c', 'order.c', 'ranges.c', 'registers.c', 'rule_cases.c')}
