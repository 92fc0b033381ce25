# Installs what the rdp transport needs, and the desktops that the tests work: TigerVNC, xrdp, FreeRDP's own server
# (which, unlike xrdp, checks a password before it shows anything) and Tk. Source it.
desktop_packages=(freerdp2-x11 tigervnc-standalone-server
  tigervnc-tools xrdp freerdp2-shadow-x11 winpr-utils tk openssl fonts-dejavu-core)
if ! dpkg --status "${desktop_packages[@]}" >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${desktop_packages[@]}"
fi
# xrdp's service would make this folder, where its clipboard server listens.
[ -d /run/xrdp/sockdir ] || install -d -m 1777 /run/xrdp/sockdir
