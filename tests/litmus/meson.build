executable('lower-table', 'lower_table.c', dependencies: core)
