core_sources += files('assembler.c', 'compiler.c', 'crash_guard.c', 'llvm.c', 'tool.c', 'toolchain.c')

work_items = import('fs').read('work_items.cl').replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
configure_file(output: 'work_items_source.h', configuration: {'WORK_ITEMS_SOURCE': '"@0@"'.format(work_items)})
