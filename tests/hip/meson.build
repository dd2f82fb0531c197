unit_tests += {'hip': files('formatting.c', 'stream_order.c')}
fuzz_targets += {'printf': files('fuzz_printf.c')}
