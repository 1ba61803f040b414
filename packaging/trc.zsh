#compdef trc
# Completion of trc for zsh. The program itself knows its commands and options.

local -a candidates
if ((CURRENT == 2)); then
    candidates=("${(@f)$("$words[1]" complete --commands 2>/dev/null)}")
    candidates=("${(@)candidates/$'\t'/:}")
    _describe command candidates
    return
fi

candidates=(${(f)"$("$words[1]" complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if ((${candidates[(Ie):files]})); then
    _files
fi
compadd -- ${candidates:#:files}
