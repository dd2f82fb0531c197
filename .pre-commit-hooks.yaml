# Both run the wavesim on PATH. See docs/ci.md.
- id: wavesim-check
  name: wavesim check
  description: Finds missing waits in AMD GPU assembly and code objects.
  language: system
  entry: wavesim check
  files: \.(s|asm|hsaco|co)$
  # wavesim spreads the files over the cores itself.
  require_serial: true
- id: wavesim-fix
  name: wavesim fix
  description: Inserts the waits that AMD GPU assembly lacks.
  language: system
  entry: wavesim fix --in-place
  files: \.(s|asm)$
