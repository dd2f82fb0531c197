unit_tests += {'object': files('test_embedded.c', 'test_metadata.c', 'test_templates.c')}
foreach name : ['container', 'listing', 'macros', 'metadata']
  fuzz_targets += {name: files('fuzz_@0@.c'.format(name)) + (name == 'container' ? [] : text_mutator)}
endforeach
