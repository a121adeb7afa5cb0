# shellcheck shell=bash
# Installs what the other scripts need, and only what is missing. Sourced, never run.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

say() { printf 'surefoot: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    die "this needs root and sudo is missing; run it as root, then try again: $*"
  fi
}

package_manager() {
  local manager
  for manager in apt-get dnf pacman apk brew; do
    if have "$manager"; then
      echo "$manager"
      return
    fi
  done
}

refresh_apt_once() {
  [ -z "${apt_refreshed:-}" ] || return 0
  # One broken source fails the whole update, yet the packages we need may still be there.
  as_root apt-get update -qq >&2 || say "apt-get update failed; trying the lists at hand"
  apt_refreshed=yes
}

# install_packages WHAT MANAGER:"PACKAGE…"…
install_packages() {
  local what=$1 manager choice packages=()
  shift
  manager=$(package_manager)
  for choice in "$@"; do
    if [ "${choice%%:*}" = "$manager" ]; then read -ra packages <<<"${choice#*:}"; fi
  done
  [ "${#packages[@]}" -gt 0 ] || die "$what is missing and can't be installed here; install it, then try again"

  say "installing $what with $manager (${packages[*]})"
  case $manager in
    apt-get)
      refresh_apt_once
      as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=120 "${packages[@]}"
      ;;
    dnf) as_root dnf install -q -y "${packages[@]}" ;;
    pacman) as_root pacman -Sy --needed --noconfirm "${packages[@]}" ;;
    apk) as_root apk add --no-cache "${packages[@]}" ;;
    brew) brew install "${packages[@]}" ;;
  esac >&2 || die "installing $what failed; install it, then try again"
}

need_rust() {
  # rustup adds its folder to PATH only in new login shells.
  have cargo || PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
  have cargo || die "Rust is missing; install it from https://rustup.rs, then try again"
  have cc || install_packages "a C compiler and linker" \
    apt-get:"gcc libc6-dev" dnf:gcc pacman:gcc apk:"gcc musl-dev"
}

need_clippy() {
  need_rust
  if ! { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1; then
    say "installing rustfmt and clippy with rustup"
    rustup component add rustfmt clippy
  fi
}

have_browser() {
  local name
  for name in chromium-headless-shell chrome-headless-shell chromium chromium-browser \
    google-chrome google-chrome-stable \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if have "$name"; then return; fi
  done
  return 1
}

need_browser() {
  if [ -n "${SUREFOOT_BROWSER:-}" ]; then
    have "$SUREFOOT_BROWSER" ||
      die "SUREFOOT_BROWSER is $SUREFOOT_BROWSER, which is not a program; correct it or unset it"
    return
  fi
  if have_browser; then return; fi

  local from_apt=chromium
  if [ "$(package_manager)" = apt-get ]; then
    refresh_apt_once
    # The headless shell starts three times as fast, but not every release packages it.
    if apt-cache show chromium-headless-shell >/dev/null 2>&1; then
      from_apt+=" chromium-headless-shell"
    fi
  fi
  install_packages Chromium apt-get:"$from_apt fonts-liberation" dnf:"chromium chromium-headless" \
    pacman:chromium apk:"chromium font-liberation" brew:"--cask google-chrome"
}

need_node_modules() {
  { have node && have npm; } || install_packages Node.js \
    apt-get:"nodejs npm" dnf:"nodejs npm" pacman:"nodejs npm" apk:"nodejs npm" brew:node
  local major
  major=$(node --print 'parseInt(process.versions.node)')
  [ "$major" -ge 18 ] || die "Node.js $major is too old; install 18 or later, then try again"

  local installed=node_modules/.installed-lock.json
  if ! cmp -s package-lock.json "$installed"; then
    say "installing the JavaScript tools with npm"
    npm ci --include=dev --ignore-scripts >&2
    cp package-lock.json "$installed"
  fi
}
