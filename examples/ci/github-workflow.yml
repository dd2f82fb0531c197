# Copy this to .github/workflows/, and set the repository variable WAVESIM_URL to the git URL of wavesim.
name: wavesim
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

env:
  # Files or folders. Build your kernels first if they are not in the repository.
  KERNELS: kernels

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4

      # Add llvm-20 to the packages if the kernels are code objects or use macros.
      - name: Install wavesim
        env:
          WAVESIM_URL: ${{ vars.WAVESIM_URL }}
        run: |
          git clone --depth 1 "$WAVESIM_URL" "$RUNNER_TEMP/wavesim"
          cd "$RUNNER_TEMP/wavesim"
          sudo apt-get update
          sed -n 's/^build: //p' scripts/packages | xargs sudo apt-get install -y --no-install-recommends
          meson setup build --prefix "$RUNNER_TEMP/prefix"
          meson install -C build
          echo "$RUNNER_TEMP/prefix/bin" >> "$GITHUB_PATH"

      - name: Annotate the findings, and fail on errors
        run: wavesim check --format github "$KERNELS"

      # The rest is for code scanning; leave it out if the repository has none.
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() }}
        # Statuses 1 and 3 have failed the step above already.
        run: wavesim check --format sarif "$KERNELS" > wavesim.sarif || [[ $? == [13] ]]

      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: wavesim.sarif
