unit_tests += {'release': files('library.c', 'unit_findings.c', '../../api/wavesim.c')}
