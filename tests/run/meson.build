unit_tests += {'run': files('unit_machine.c', 'unit_memory.c', 'unit_races.c', 'unit_sampler.c', 'unit_time.c')}
fuzz_targets += {'machine': files('fuzz_machine.c')}
