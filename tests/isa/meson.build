fuzz_targets += {'assembly': files('fuzz_assembly.c') + text_mutator}
