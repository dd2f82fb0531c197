fuzz_targets += {'launch': files('fuzz_launch.c')}
