#compdef trc
# Completion of trc for zsh. The program itself knows its commands, its options and a trace's names.

local -a candidates others
if ((CURRENT == 2)); then
    candidates=("${(@f)$("$words[1]" complete --commands 2>/dev/null)}")
    candidates=("${(@)candidates/$'\t'/:}")
    _describe command candidates
    return
fi

# The SOURCE may stand after the word that is being typed. Nothing is expanded but a leading ~/.
((CURRENT > 3)) && others=("${(@)words[CURRENT+1,-1]}" "${(@)words[3,CURRENT-1]}")
others=("${(@Q)${(@)others/#\~\//${(q)HOME}/}}")
candidates=(${(f)"$("$words[1]" complete "$words[2]" "${(@)others}" "${(Q)PREFIX}" 2>/dev/null)"})
if ((${candidates[(Ie):files]})); then
    _files
fi
compadd -- ${candidates:#:files}
