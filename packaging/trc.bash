# shellcheck shell=bash
# Completion of trc for bash. The program itself knows its commands, its options and a trace's names.

# Appends the words of $1 to `words`, without their quotes, and sets `quote` to one that is left open.
# Nothing is expanded but a leading ~/. COMP_WORDS will not do: it also breaks words at : and =.
_trc_split() {
    local text=$1 word='' started='' char
    quote=''
    while [[ $text ]]; do
        char=${text:0:1} text=${text:1}
        if [[ $char == "$quote" ]]; then
            quote=''
        elif [[ $char == "\\" && (-z $quote || ($quote == '"' && $text == [\"\$\`\\]*)) ]]; then
            word+=${text:0:1} text=${text:1}
        elif [[ $quote ]]; then
            word+=$char
        elif [[ $char == [\"\'] ]]; then
            quote=$char
        elif [[ $char == [[:space:]] ]]; then
            if [[ $started ]]; then words+=("$word"); fi
            word='' started=''
            continue
        elif [[ -z $started && $char == '~' && $text == /* ]]; then
            word=$HOME
        else
            word+=$char
        fi
        started=yes
    done
    words+=("$word")
}

# Sets `quoted` to $1 as it must be typed after what is on the line.
_trc_quote() {
    local char
    quoted=$1
    case $quote in
    \') quoted=${quoted//\'/"'\\''"} ;;
    \")
        for char in "\\" '"' '$' '`'; do quoted=${quoted//"$char"/"\\$char"}; done
        quoted=${quoted//'!'/'"\!"'}
        ;;
    *) if [[ $1 ]]; then printf -v quoted %q "$1"; fi ;;
    esac
}

_trc() {
    local words=() later quote quoted typed candidate
    _trc_split "${COMP_LINE:COMP_POINT}"
    later=("${words[@]}") words=()
    _trc_split "${COMP_LINE:0:COMP_POINT}"
    typed=${words[${#words[@]} - 1]}
    # The SOURCE may stand after the word that is being typed.
    if ((${#words[@]} > 3)); then words=("${words[@]:0:2}" "${later[@]}" "${words[@]:2}"); fi
    COMPREPLY=()
    while IFS= read -r candidate; do
        if [[ $candidate == :files ]]; then
            compopt -o filenames 2>/dev/null
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
        else
            _trc_quote "${candidate:${#typed}}"
            COMPREPLY+=("$2$quoted")
        fi
    done < <("${words[0]}" complete "${words[@]:1}" 2>/dev/null)
}

complete -F _trc trc
