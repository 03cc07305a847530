#!/bin/sh
# Usage: installed.sh BIN SHARE INCLUDE
# From an empty folder, an installed Ribtide renders the gallery and a user's shaders.
set -eu
PATH=$1:$PATH share=$2 include=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME="$scratch/cache"
mkdir "$scratch/my shot"
cd "$scratch/my shot"

fail() {
    echo "error: $*" >&2
    exit 1
}

# The manual's pictures are JPEG, which alone makes a difference of about 0.01.
for shot in box_wave:12 fish:40 lava:36 morph:44 ocean:120; do
    name=${shot%:*}
    ribtide "$share/ribtide/scenes/$name.key" --frames "${shot#*:}" --size 640x360 -o "$name.jpg"
    ribtide diff "$name.jpg" "$share/doc/ribtide/docs/pictures/gallery/$name.jpg" --metric mean --threshold 0.02 \
        >/dev/null || fail "$name.key does not look like its picture in the manual"
done
ribtide "$share/ribtide/scenes/ocean.rib" --size 160x90 -o still.png

cat >amber.c <<'END'
#include <ribtide/shader.h>
surface amber(void) { Ci = color(1, 0.5f, 0); Oi = color(1); }
END
echo 'surface amber() { Ci = color(1, 0.5, 0); Oi = 1; }' >classic.sl
echo 'Format 16 16 1 WorldBegin Color [1 0.5 0] Surface "constant" Translate 0 0 2 Sphere 1 -1 1 360 WorldEnd' >ball.rib
ribtide ball.rib -o expected.tif
ribtide ball.rib --use constant=matte -o unlit.tif
! ribtide diff expected.tif unlit.tif >/dev/null || fail "the shader makes no difference"
for shader in amber.c classic.sl; do
    ribtide ball.rib --use "constant=./$shader" -o "$shader.tif"
    ribtide diff expected.tif "$shader.tif" >/dev/null || fail "$shader gives the wrong picture"
done

# What an editor would do, and a user who starts from a bundled shader.
cc -fsyntax-only -I "$include" amber.c "$share/ribtide/shaders/water.c"
cp "$share/ribtide/shaders/wave.c" .
ribtide shader ./wave.c | grep -q num_waves || fail "a copy of wave.c does not compile"

ribtide preview --help | grep -q Examples || fail "preview has no help"
[ -s "$share/man/man1/ribtide.1" ] || fail "there is no man page"
[ -s "$share/bash-completion/completions/ribtide" ] || fail "there is no completion"
echo "The Ribtide in $1 works."
