check = dependency('check', required: not get_option('tests').auto(), include_type: 'system')
if not check.found()
  subdir_done()
endif

# Each area names its Check sources here; pytest finds the test_*.py files of every area by itself.
unit_tests = {}
# And its libFuzzer targets: name to sources.
fuzz_targets = {}
text_mutator = files('support/fuzz_text.c')
test_dependencies = [core, check]
foreach area : ['isa', 'check', 'object', 'exec', 'run', 'litmus', 'hip', 'launch_file', 'viz', 'release']
  subdir(area)
endforeach

unit_main = static_library('unit-main', 'support/unit.c', dependencies: test_dependencies)
foreach name, sources : unit_tests
  program = executable('unit-' + name, sources, link_whole: unit_main, dependencies: test_dependencies)
  test(name, program, workdir: meson.project_source_root(), timeout: 300)
endforeach

# Declared in every build, so that clang-tidy knows how to compile them.
foreach name, sources : fuzz_targets
  executable('fuzz-' + name, sources,
    dependencies: test_dependencies,
    link_args: '-fsanitize=fuzzer',
    build_by_default: get_option('fuzzers'),
  )
endforeach
