---
# A job that `extends: .mlwrap`, and runs `mlwrap run -- BUILD`, starts from the cache and the model
# of the last job of that name. MLWRAP_PACKAGE is the path or URL of mlwrap's tarball, unless the
# image has mlwrap.
.mlwrap:
  variables:
    MLWRAP_DIR: $CI_PROJECT_DIR/.mlwrap
    MLWRAP_MAX_SIZE: 2G
    MLWRAP_BUILD_PLUGIN: always
    MLWRAP_ONE_SHOT: "true"
  cache:
    key: mlwrap-$CI_JOB_NAME_SLUG
    paths:
      - .mlwrap/
    when: always
  before_script:
    - |
      tools=$CI_PROJECT_DIR.tmp/mlwrap
      if [ -n "${MLWRAP_PACKAGE:-}" ]; then
        mkdir -p "$tools"
        case $MLWRAP_PACKAGE in
          *://*) curl -fsSL -o "$tools.tar.gz" "$MLWRAP_PACKAGE" ;;
          *) cp "$MLWRAP_PACKAGE" "$tools.tar.gz" ;;
        esac
        tar -xf "$tools.tar.gz" -C "$tools" --strip-components=1
        export PATH="$tools/bin:$PATH"
      fi
      # The runner may restore the cache as another user than the job's.
      mkdir -p "$MLWRAP_DIR"
      if [ "$(stat -c %u "$MLWRAP_DIR")" != "$(id -u)" ]; then
        cp -R "$MLWRAP_DIR" "$MLWRAP_DIR.own" && rm -rf "$MLWRAP_DIR" && mv "$MLWRAP_DIR.own" "$MLWRAP_DIR"
      fi
  after_script:
    - |
      export PATH="$CI_PROJECT_DIR.tmp/mlwrap/bin:$PATH"
      mlwrap report -o mlwrap-report.html || true
      mlwrap train || true
  artifacts:
    paths:
      - mlwrap-report.html
    when: always
