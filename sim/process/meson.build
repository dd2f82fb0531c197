core_sources += files('access_history.c', 'journal.c', 'settings.c', 'stream_order.c')
