#!/bin/sh
# Usage: from_source.sh TARBALL|GIT-URL [CONFIGURE-OPTION...]
# Builds in the source tree, installs outside it, removes the tree, and tries what was installed.
set -eu
origin=$1
shift
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
source=$scratch/source prefix=$scratch/prefix

case $origin in
*.tar.gz) mkdir "$source" && tar -xzf "$origin" -C "$source" --strip-components 1 ;;
*) git clone --quiet "$origin" "$source" && autoreconf --install "$source" ;;
esac
(
    cd "$source"
    ./configure --quiet --prefix="$prefix" "$@"
    make
    make install
    if [ -d .git ] && git status --porcelain | grep .; then
        echo "error: git does not ignore these files of the build" >&2
        exit 1
    fi
)
rm -rf "$source"
"$here/installed.sh" "$prefix/bin" "$prefix/share" "$prefix/include"
