core_sources += files(
  'chrome_events.c', 'chrome_read.c', 'chrome_write.c', 'code.c', 'json_stream.c', 'recorder.c', 'settle.c',
  'trace.c', 'violations.c',
)
