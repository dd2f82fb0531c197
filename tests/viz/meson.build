test_dependencies += viz
unit_tests += {'viz': files('sample.c', 'test_input.c', 'test_layout.c', 'test_recorder.c')}
fuzz_targets += {'trace': files('fuzz_trace.c') + text_mutator}
if has_viewer
  executable('time-frames', 'time_frames.c', dependencies: canvas)
endif
