data = get_option('datadir')

# Side by side, so that the links between them hold.
foreach folder : ['docs', 'examples']
  install_subdir('..' / folder, install_dir: data / 'wavesim')
endforeach
install_data('../README.md', '../CHANGELOG.md', '../LICENSE', install_dir: data / 'wavesim')

# These are written from the program's own --help, so it has to run here.
if not meson.can_run_host_binaries()
  subdir_done()
endif
generated = {
  'wavesim.1': get_option('mandir') / 'man1',
  'wavesim': data / 'bash-completion/completions',
  '_wavesim': data / 'zsh/site-functions',
  'wavesim.fish': data / 'fish/vendor_completions.d',
}
outputs = []
folders = []
foreach name, folder : generated
  outputs += name
  folders += folder
endforeach
custom_target('man-and-completions',
  command: [find_program('python3'), '-B', files('generate.py'), wavesim, files('../isa/target.c'), '@OUTDIR@'],
  depend_files: files('completions.py', 'interface.py', 'man_page.py'),
  output: outputs,
  install: true,
  install_dir: folders,
)
