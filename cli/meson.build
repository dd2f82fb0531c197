cli_sources = files('cli.c', 'input_options.c', 'main.c', 'progress.c', 'explain.c', 'fix.c')
cli_dependencies = [core]
foreach command : ['check', 'run', 'litmus', 'view']
  subdir(command)
endforeach

wavesim = executable('wavesim', cli_sources, dependencies: cli_dependencies, install: true)
