[ "$PWD" -ef "$PANEWARD_ENTRY_DIR" ] || builtin cd -- "$PANEWARD_ENTRY_DIR"
for paneward_hook in ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"}; do
	eval "$paneward_hook" || :
done
eval "\\exec $PANEWARD_ENTRY"
