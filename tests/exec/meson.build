unit_tests += {'exec': files('unit_cases.c', 'unit_coverage.c', 'unit_numbers.c', 'unit_shortcuts.c')}
fuzz_targets += {'tensor': files('fuzz_tensor.c')}
