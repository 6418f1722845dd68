functions --erase paneward_enter
test "$PWD" = "$PANEWARD_ENTRY_DIR"; or builtin cd "$PANEWARD_ENTRY_DIR"
emit fish_prompt
eval "exec $PANEWARD_ENTRY"
