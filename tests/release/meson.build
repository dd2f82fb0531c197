unit_tests += {'release': files('library.c', '../../api/wavesim.c')}
