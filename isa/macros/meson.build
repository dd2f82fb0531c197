core_sources += files(
  'attribution.c', 'expansion.c', 'marked_text.c', 'source_lines.c',
)
