#!/bin/sh
# Usage: embed.sh TABLE FOLDER NAME...
# Prints the C source of a table that holds each named file in FOLDER. See embedded.h.
set -eu
table=$1
folder=$2
shift 2
echo '#include "base/embedded.h"'
echo "const EmbeddedFile ${table}[] = {"
for name; do
    bytes=$(od -An -v -tu1 "$folder/$name")
    echo "{\"$name\", (const char *)(const unsigned char[]){"
    echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0}};'
