# Checks kernels under `meson test`.
project('kernels')

wavesim = find_program('wavesim')

# Targets may stand in this list too, such as a custom_target that compiles a kernel.
kernels = files('kernels/copy.s')

test('waits', wavesim, args: ['check', '--strict', kernels])
