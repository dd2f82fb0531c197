core_sources += files()
foreach part : ['check', 'exec', 'lower', 'run', 'litmus']
  subdir(part)
endforeach
