cli_sources += files('child.c', 'exec.c', 'stream_rows.c', 'summary.c')
# Both folders are below the prefix, unless the user has named them in full.
hip_folder = get_option('libdir') / 'wavesim'
to_prefix = []
foreach part : get_option('bindir').split('/')
  to_prefix += '..'
endforeach
hip_from_bin = import('fs').is_absolute(get_option('bindir')) ? get_option('prefix') / hip_folder : '/'.join(to_prefix) / hip_folder
cli_dependencies += declare_dependency(compile_args: '-DINSTALLED_HIP_FOLDER="@0@"'.format(hip_from_bin))
