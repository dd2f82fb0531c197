libwavesim = shared_library('wavesim', 'wavesim.c',
  dependencies: core,
  gnu_symbol_visibility: 'hidden',
  # It may have installed signal handlers, which must outlive dlclose.
  link_args: '-Wl,-z,nodelete',
  version: meson.project_version(),
  # Raise this whenever a struct in wavesim.h changes.
  soversion: 0,
  install: true,
)
install_headers('wavesim.h')
import('pkgconfig').generate(libwavesim, description: 'Finds missing waits in AMD GPU code')
subdir('hip')
