[[ $PWD -ef $PANEWARD_ENTRY_DIR ]] || builtin cd -- "$PANEWARD_ENTRY_DIR"
for paneward_hook in precmd ${precmd_functions[@]+"${precmd_functions[@]}"}; do
	if (( ${+functions[$paneward_hook]} )); then "$paneward_hook" || :; fi
done
# An instant prompt keeps the shell's own input and output away from the terminal.
if [[ -n ${TTY-} ]]; then \exec <>"$TTY" >&0 2>&0; fi
eval "\\exec $PANEWARD_ENTRY"
