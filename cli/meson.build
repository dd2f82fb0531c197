cli_sources = files(
  'cli.c', 'explain.c', 'fix.c', 'input_options.c', 'lower.c', 'main.c', 'parallel.c', 'policy_options.c',
  'progress.c', 'reporter.c', 'trace_options.c',
)
cli_dependencies = [core]
foreach command : ['check', 'run', 'exec', 'litmus', 'view']
  subdir(command)
endforeach

cli_library = static_library('wavesim-cli', cli_sources, dependencies: cli_dependencies)
commands = declare_dependency(link_with: cli_library, dependencies: cli_dependencies)
wavesim = executable('wavesim', 'view/viewer_apart.c', dependencies: commands, install: true)
# Declared here so that it is built beside wavesim, which is where `wavesim view` looks for it.
if has_viewer
  executable('wavesim-viewer', 'view/viewer_within.c', dependencies: [commands, canvas], install: true)
endif
