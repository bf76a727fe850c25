# Completion of locinet for fish.
function __locinet_complete
    set -l before (commandline -opc)
    set -l typed (commandline -ct)
    set -l offers ($before[1] --complete $before[2..] "$typed" 2>/dev/null)
    if test "$offers" = :files
        __fish_complete_path "$typed"
    else
        string join \n -- $offers
    end
end
complete -c locinet -f -a '(__locinet_complete)'
