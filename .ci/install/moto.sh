# Puts moto_server, with its Step Functions engine, on PATH. Source it.
moto_home="${XDG_CACHE_HOME:-$HOME/.cache}/skillgate-ci/moto"
if [ ! -x "$moto_home/bin/moto_server" ]; then
  micromamba create --quiet --yes --prefix "$moto_home" --channel conda-forge \
    python=3.12 'moto>=5.1,<5.3' antlr4-python3-runtime jsonpath-ng docker-py pyyaml
fi
# A folder of its own, so that the environment's python does not hide the machine's.
mkdir -p "$moto_home/path"
ln -sf "$moto_home/bin/moto_server" "$moto_home/path/moto_server"
export PATH="$moto_home/path:$PATH"
