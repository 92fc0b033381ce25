# Puts cfn-lint on PATH, unless one there starts already. Source it.
# It comes from PyPI, because the launcher of conda-forge's build (1.47.1) imports a module that the package lacks.
if ! cfn-lint --version >/dev/null 2>&1; then
  cfn_lint_home="${XDG_CACHE_HOME:-$HOME/.cache}/skillgate-ci/cfn-lint"
  if [ ! -x "$cfn_lint_home/bin/cfn-lint" ]; then
    python3 -m venv "$cfn_lint_home"
    "$cfn_lint_home/bin/pip" install --quiet 'cfn-lint>=1.51,<2'
  fi
  mkdir -p "$cfn_lint_home/path"
  ln -sf "$cfn_lint_home/bin/cfn-lint" "$cfn_lint_home/path/cfn-lint"
  export PATH="$cfn_lint_home/path:$PATH"
fi
