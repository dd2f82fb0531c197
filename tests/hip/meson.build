unit_tests += {'hip': files('formatting.c', 'stream_order.c')}
