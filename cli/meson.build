cli_sources = files(
  'cli.c', 'explain.c', 'fix.c', 'input_options.c', 'main.c', 'parallel.c', 'policy_options.c', 'progress.c',
  'reporter.c', 'trace_options.c',
)
cli_dependencies = [core]
foreach command : ['check', 'run', 'exec', 'litmus', 'view']
  subdir(command)
endforeach

wavesim = executable('wavesim', cli_sources, dependencies: cli_dependencies, install: true)
# Declared here so that it is built beside wavesim, which is where `wavesim view` looks for it.
if has_viewer
  executable('wavesim-viewer', viewer_sources, dependencies: canvas, install: true)
endif
