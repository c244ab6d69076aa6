#!/usr/bin/env bash
# Unpacks Debian's Python for aarch64 into a folder, and leaves the system's own packages as they are.
set -euo pipefail
root=$(realpath -m "$1")
mkdir -p "$root/apt/lists/partial" "$root/apt/cache" && cd "$root/apt"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$PWD/lists"
  -o "Dir::Cache=$PWD/cache" -o Dir::State::Status=/dev/null -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends -o Debug::NoLocking=1 python3 libstdc++6
for package in cache/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
