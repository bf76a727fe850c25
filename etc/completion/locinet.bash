# Completion of locinet for bash.
_locinet() {
    local word words=() offer
    # bash splits --flag=value into three words, and the outer two are as good as the whole.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    COMPREPLY=()
    while IFS=$'\t' read -r offer _; do
        if [[ $offer == :files ]]; then
            compopt -o default
        else
            COMPREPLY+=("$offer")
        fi
    done < <("${1/#\~/$HOME}" --complete "${words[@]}" "$2" 2>/dev/null)
}
complete -F _locinet locinet
