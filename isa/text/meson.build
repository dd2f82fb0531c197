core_sources += files(
  'comments.c', 'cursor.c', 'data.c', 'directives.c', 'draft.c', 'expression.c', 'forms.c',
  'mnemonic_cache.c', 'link.c',
  'locations.c', 'modifier.c', 'named_values.c', 'operand.c', 'parser.c', 'plain_operands.c', 'reader.c',
  'span_map.c', 'symbols.c',
)
