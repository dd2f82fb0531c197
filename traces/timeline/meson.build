core_sources += files(
  'chrome_events.c', 'chrome_read.c', 'chrome_write.c', 'coarse.c', 'code.c', 'lookup.c', 'recorder.c', 'settle.c',
  'shift.c', 'trace.c', 'violations.c',
)
