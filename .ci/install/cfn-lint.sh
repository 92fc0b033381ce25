# Puts cfn-lint on PATH, unless one there starts already. Source it.
if ! cfn-lint --version >/dev/null 2>&1; then
  cfn_lint_home="${XDG_CACHE_HOME:-$HOME/.cache}/skillgate-ci/cfn-lint"
  if [ ! -x "$cfn_lint_home/bin/python" ]; then
    micromamba create --quiet --yes --prefix "$cfn_lint_home" --channel conda-forge python=3.12 'cfn-lint>=1.47'
  fi
  # The package's own launcher imports a module that it lacks.
  mkdir -p "$cfn_lint_home/path"
  printf '#!%s\nfrom cfnlint.runner import main\nmain()\n' "$cfn_lint_home/bin/python" > "$cfn_lint_home/path/cfn-lint"
  chmod +x "$cfn_lint_home/path/cfn-lint"
  export PATH="$cfn_lint_home/path:$PATH"
fi
