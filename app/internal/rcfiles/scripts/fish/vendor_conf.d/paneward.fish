# Written by paneward. fish finds it through $XDG_DATA_DIRS while a pane resumes an agent.
if test -e "$PANEWARD_ENTRY_TICKET"
    function paneward_enter --on-event fish_prompt
        if test -e "$PANEWARD_ENTRY_TICKET"
            eval (string collect <"$PANEWARD_ENTRY_SCRIPTS/enter.fish")
        end
    end
end
