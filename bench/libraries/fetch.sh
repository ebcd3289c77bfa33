#!/bin/sh
# Unpacks PyTorch's headers, and the two that they include, in .deps/torch. They
# come from Debian's packages; installing those would pull in all of PyTorch.
set -eu
deps=$(cd "$(dirname "$0")/../.." && pwd)/.deps
[ ! -d "$deps/torch/usr/include/ATen" ] || exit 0

mkdir -p "$deps"
work=$(mktemp -d "$deps/torch.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
apt-get download -qq -o APT::Sandbox::User="$(id -un)" \
  libtorch-dev libgflags-dev libgoogle-glog-dev
for package in *.deb; do
  dpkg -x "$package" unpacked
done
rm -rf "$deps/torch"
mv unpacked "$deps/torch"
