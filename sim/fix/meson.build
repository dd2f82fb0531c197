core_sources += files(
  'attempt.c', 'edits.c', 'fix.c', 'pc_values.c', 'plan.c', 'proof.c', 'render.c', 'revision.c', 'twin_value.c',
)
