# Completes commands, flags and their choices by reading `ribtide ... --help`. All else is a file's name.

_ribtide_commands_in() {
    sed -n '/^Commands:$/,/^$/s/^  \([a-z]*\) .*/\1/p' <<<"$1"
}

_ribtide() {
    local call=("${1/#\~/$HOME}") word=${2#=} flag=$3 help commands earlier choices
    help=$("${call[@]}" --help 2>/dev/null)
    commands=$(_ribtide_commands_in "$help")

    for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $earlier == -- ]] && return # The rest is sbatch's.
        [[ $commands ]] || continue
        grep -qxF -e "$earlier" <<<"$commands" || earlier=render
        call+=("$earlier")
        help=$("${call[@]}" --help 2>/dev/null)
        commands=$(_ribtide_commands_in "$help")
    done

    [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]}
    if [[ $word == -* ]]; then
        [[ ${#call[@]} == 1 ]] && help=$("${call[@]}" render --help 2>/dev/null)$'\n  --version'
        choices=$(sed -En 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
    elif [[ $flag =~ ^--[a-z-]+$ && $help =~ $flag=([a-z]+(\|[a-z]+)+) ]]; then
        choices=${BASH_REMATCH[1]//|/ }
    else
        choices=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")

    # `ribtide FILE` renders, so a file may stand where the command does.
    if [[ $COMP_CWORD == 1 && $word && ${#COMPREPLY[@]} != 0 ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.[rk][ie][by]' -- "$word")
    fi
    return 0
}

complete -o default -F _ribtide ribtide
