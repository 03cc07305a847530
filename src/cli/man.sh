#!/bin/sh
# Usage: man.sh PROGRAM TEMPLATE
# Writes the man page: the template, with each command's --help in place of @COMMANDS@.
set -eu
program=$1
export LC_ALL=C

section() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/\[OPTION[^]]*\]/[FLAG...]/' | awk -v name="$*" '
        NR == 1                         { print ".SS ribtide " name; next }
        NR == 2                         { sub(/^ +/, ""); print ".B " $0; next }
        /^$/ || /Options:$/ || /^  \\-h,/ { next }
        /^Examples:$/                   { print ".PP\nExamples:\n.RS\n.EX"; in_examples = 1; next }
        in_examples                     { print "\\&" substr($0, 3); next }
        /^  /                           { sub(/^  /, ""); match($0, /  +/)
                                          print ".TP\n.B " substr($0, 1, RSTART - 1) "\n" substr($0, RSTART + RLENGTH)
                                          next }
                                        { print ".PP\n" $0 }
        END                             { if (in_examples) print ".EE\n.RE" }'
}

describe() {
    help=$("$program" "$@" --help)
    [ $# -eq 0 ] || printf '%s\n' "$help" | section "$@"
    for verb in $(printf '%s\n' "$help" | sed -n '/^Commands:$/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
        (describe "$@" "$verb")
    done
}

sed -e '/^@COMMANDS@$/,$d' -e "s/@VERSION@/$("$program" --version)/" "$2"
describe
sed -e '1,/^@COMMANDS@$/d' "$2"
