cd -- "$PANEWARD_ENTRY_DIR"
eval "\\exec $PANEWARD_ENTRY"
