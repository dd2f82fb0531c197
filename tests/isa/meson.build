fuzz_targets += {'assembly': files('fuzz_assembly.c') + text_mutator}
unit_tests += {'isa': files('opcode.c', 'reader.c', 'shapes.c')}
