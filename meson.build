project('wavesim', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'buildtype=release', 'optimization=2', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DWAVESIM_VERSION="@0@"'.format(meson.project_version()),
  # Simulated arithmetic must round as written.
  '-ffp-contract=off',
  # Loops over lanes, which GCC's -O2 alone mostly leaves scalar. Nothing reads floating-point exceptions.
  '-ftree-vectorize',
  '-fno-trapping-math',
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wundef', '-Wvla',
    '-Wwrite-strings', '-Wpointer-arith', '-Wimplicit-fallthrough', '-Wno-missing-field-initializers',
  ),
  language: 'c',
)
if get_option('fuzzers')
  # Tracing comparisons would take a third of the time, in the tests that share this build too.
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-coverage=trace-cmp', language: 'c')
endif

root = include_directories('.')
glib = dependency('glib-2.0', version: '>= 2.68', include_type: 'system')
cjson = dependency('libcjson', include_type: 'system')
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

# Each folder adds its own sources, and the libraries that only it needs.
core_sources = []
core_dependencies = [glib, cjson, xxhash, cc.find_library('m'), dependency('threads')]
subdir('base')
subdir('isa')
subdir('traces')
subdir('sim')

core_library = static_library('wavesim-core', core_sources,
  include_directories: root,
  dependencies: core_dependencies,
  gnu_symbol_visibility: 'hidden',
)
core = declare_dependency(link_with: core_library, include_directories: root, dependencies: core_dependencies)

subdir('viz')
subdir('cli')
subdir('api')
subdir('packaging')
if get_option('tests').allowed() or get_option('fuzzers')
  subdir('tests')
endif
