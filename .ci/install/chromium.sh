# Puts Chromium on PATH. Source it.
if ! command -v chromium >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    chromium chromium-sandbox fonts-dejavu-core
fi
