core_sources += files(
  'comments.c', 'cursor.c', 'data.c', 'directives.c', 'draft.c', 'expression.c', 'forms.c', 'link.c',
  'locations.c', 'mnemonic_cache.c', 'modifier.c', 'named_values.c', 'operand.c', 'outline.c', 'parser.c',
  'reader.c', 'shapes.c', 'span_map.c', 'symbols.c',
)
