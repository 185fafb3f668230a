function __mlwrap_completions
    set -l typed (commandline -ct)
    mlwrap complete -- (commandline -opc)[2..] "$typed" 2>/dev/null
end
complete -c mlwrap -n __mlwrap_completions\ \|\ string\ length\ -q -f -a '(__mlwrap_completions)'
