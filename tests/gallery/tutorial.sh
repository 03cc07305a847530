#!/bin/sh
# Usage: tutorial.sh SOURCE BUILD FOLDER
# Runs the commands of docs/tutorial.md as they stand, in an empty FOLDER made to look like the source tree.
set -eu
ln -s "$1/textures" "$3/textures"
ln -s "$2" "$3/build"
cd "$3"
# shellcheck disable=SC2016 # The backticks are Markdown's.
sed -n '/^```sh$/,/^```$/{/^```/!p;}' "$1/docs/tutorial.md" >commands.sh
XDG_CACHE_HOME=$3/cache sh -eu commands.sh
