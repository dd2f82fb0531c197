core_sources += files(
  'findings.c', 'hang.c', 'log.c', 'proposition.c', 'report.c', 'sample.c', 'search.c',
  'test.c',
  'options.c', 'c/arithmetic.c', 'c/tree.c', 'c/types.c',
  'c/calls.c', 'c/code.c', 'c/emitter.c', 'c/expression.c', 'c/lowering.c', 'c/statement.c',
  'edit/edit.c', 'edit/minimize.c', 'edit/repair.c',
  'explain/timeline.c', 'explain/weakness.c', 'explain/witness.c', 'explain/words.c',
  'model/control.c', 'model/evaluator.c', 'model/intern.c', 'model/issue.c', 'model/line.c',
  'model/model.c', 'model/moves.c', 'model/future.c', 'model/step.c', 'model/stubborn.c',
  'frame/frame.c', 'frame/initial.c', 'frame/question.c', 'read/reader.c', 'frame/scanner.c',
)
