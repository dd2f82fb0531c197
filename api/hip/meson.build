# Installed outside the library path, so that only `wavesim exec` gives it to a program.
hip_exports = files('exports.map')
hip_lacking = custom_target('lacking.c',
  input: hip_exports,
  output: 'lacking.c',
  command: [find_program('lacking.py'), '@INPUT@'],
  capture: true,
)
hip_runtime = shared_library('amdhip64',
  'allocations.c', 'call_sites.c', 'graph.c', 'modules.c', 'reports.c', 'runtime.c', 'streams.c',
  'calls/context.c', 'calls/copy.c', 'calls/device.c', 'calls/error.c', 'calls/event.c', 'calls/graph.c',
  'calls/launch.c', 'calls/memory.c', 'calls/node.c', 'calls/pool.c', 'calls/stream.c',
  'tasks/callbacks.c', 'tasks/host_guard.c', 'tasks/kernel_runs.c', 'tasks/perform.c', 'tasks/stream_races.c',
  'tasks/task.c', 'tasks/transfers.c', hip_lacking,
  dependencies: core,
  # HIP's headers have the prototypes, whose last parameters may be of no use here.
  c_args: ['-Wno-missing-prototypes', '-Wno-unused-parameter'],
  gnu_symbol_visibility: 'hidden',
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-Bsymbolic', '-Wl,-z,nodelete',
  ],
  link_depends: hip_exports,
  soversion: 6,
  install: true,
  install_dir: hip_folder,
)
# It is loaded before any sanitizer could be.
shared_module('redirect', 'redirect.c',
  include_directories: root,
  c_args: ['-fno-sanitize=all', cc.get_supported_arguments('-fno-sanitize=fuzzer-no-link')],
  override_options: 'b_sanitize=none',
  install: true,
  install_dir: hip_folder,
)
