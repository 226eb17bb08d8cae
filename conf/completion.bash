# bash completion for noisefloor. Options come from --help and names from `list`, so it cannot fall out of step.

_noisefloor() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words='' prefix=''
    [[ $current != *,* ]] || prefix=${current%,*},
    if [ "$COMP_CWORD" = 1 ]; then
        words=$("$program" --help | sed -n 's/^  .*?  *\([a-z]*\).*/\1/p' | uniq)
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help-all 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        case $previous in
        --preset | --context | --condition | --scenario)
            words=$("$program" list --format csv 2>/dev/null | sed -n "s/^${previous#--},\([[:alnum:]_.+-]*\),.*/\1/p")
            ;;
        --table | --format | --require)
            words=$("$program" "$command" "$previous" '?' 2>&1 | sed -n 's/.*(valid: \(.*\))$/\1/p' | tr -d ,)
            ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${current##*,}")
}

complete -o default -F _noisefloor noisefloor
