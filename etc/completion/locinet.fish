# Completion of locinet for fish.
function __locinet_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l flag (string match -r -- '^--[^=]+=' "$typed")
    set typed (string replace -r -- '^--[^=]+=' '' "$typed")
    set -a words (string trim -r -c = -- $flag) "$typed"
    set -l offers ($words[1] --complete $words[2..] 2>/dev/null)
    if test "$offers" = :files
        set offers (__fish_complete_path "$typed")
    end
    string join \n -- "$flag"$offers
end
complete -c locinet -f -a '(__locinet_complete)'
