core_sources += files(
  'cursor.c', 'draft.c', 'expression.c', 'forms.c', 'mnemonic_cache.c', 'modifier.c', 'named_values.c', 'operand.c',
  'outline.c', 'parser.c', 'shapes.c', 'span_map.c', 'symbols.c',
)
