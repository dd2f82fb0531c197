core_sources += files('journal.c', 'settings.c', 'stream_order.c')
