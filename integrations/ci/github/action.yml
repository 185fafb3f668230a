---
name: mlwrap
description: Runs a build through mlwrap, with the cache and the model of earlier jobs.

inputs:
  run:
    description: The build's commands, for Bash.
    required: true
  package:
    description: The path or URL of mlwrap's tarball, unless mlwrap is on PATH.
    default: ""
  key:
    description: Keeps the caches of different builds apart, such as those of a matrix.
    default: ""
  max-size:
    description: The cache's limit.
    default: 2G

outputs:
  report:
    description: The path of the build's report.
    value: ${{ runner.temp }}/mlwrap-report.html

runs:
  using: composite
  steps:
    - name: Install mlwrap
      if: inputs.package != ''
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        [[ $PACKAGE != *://* ]] || curl -fsSL -o "$RUNNER_TEMP/mlwrap.tar.gz" "$PACKAGE"
        [[ $PACKAGE != *://* ]] || PACKAGE=$RUNNER_TEMP/mlwrap.tar.gz
        mkdir -p "$RUNNER_TEMP/mlwrap"
        tar -xf "$PACKAGE" -C "$RUNNER_TEMP/mlwrap" --strip-components=1
        echo "$RUNNER_TEMP/mlwrap/bin" >>"$GITHUB_PATH"

    # An entry never changes, so each job saves a new one and starts from the latest.
    - name: Restore the cache and the model
      id: restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/mlwrap-state
        key: mlwrap-${{ runner.arch }}-${{ github.job }}-${{ inputs.key }}-at-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: mlwrap-${{ runner.arch }}-${{ github.job }}-${{ inputs.key }}-at-

    - name: Build
      shell: bash
      env:
        BUILD: ${{ inputs.run }}
        MLWRAP_DIR: ${{ runner.temp }}/mlwrap-state
        MLWRAP_MAX_SIZE: ${{ inputs.max-size }}
        MLWRAP_BUILD_PLUGIN: always
        MLWRAP_ONE_SHOT: "true"
      run: |
        # Archives keep their owner, who may be another in this job.
        mkdir -p "$MLWRAP_DIR"
        [[ -O $MLWRAP_DIR ]] || chown -R "$(id -u)" "$MLWRAP_DIR"
        status=0
        mlwrap run --report "$RUNNER_TEMP/mlwrap-report.html" -- \
          bash -e -o pipefail -c "$BUILD" || status=$?
        mlwrap train || true
        exit "$status"

    - name: Save the cache and the model
      if: ${{ !cancelled() }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/mlwrap-state
        key: ${{ steps.restore.outputs.cache-primary-key }}
