# Copy this to .pre-commit-config.yaml and run `pre-commit install`. It uses the wavesim on PATH.
repos:
  - repo: local
    hooks:
      - id: wavesim-check
        name: wavesim check
        language: system
        entry: wavesim check
        # Host assembly is refused, so name only where the GPU code is.
        files: ^kernels/.*\.s$
        require_serial: true
