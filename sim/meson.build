core_sources += files('scopes.c')
foreach part : ['check', 'exec', 'lower', 'run', 'litmus']
  subdir(part)
endforeach
