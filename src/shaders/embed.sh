#!/bin/sh
# Usage: embed.sh FOLDER NAME...
# Prints the C source of a table that holds each named file in FOLDER.
set -eu
folder=$1
shift
echo '#include "compiler/front/embedded.h"'
echo 'const EmbeddedFile embedded_files[] = {'
printf '%s\n' "$@" | LC_ALL=C sort | while read -r name; do
    echo "{EMBEDDED_FOLDER \"$name\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$folder/$name" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0}};'
