# Written by paneward. Its folder is $ZDOTDIR while a pane resumes an agent.
if [[ -n ${PANEWARD_ENTRY_WAS_ZDOTDIR-} ]]; then ZDOTDIR=$PANEWARD_ENTRY_WAS_ZDOTDIR; else unset ZDOTDIR; fi
if [[ -o interactive && -e ${PANEWARD_ENTRY_TICKET-} ]]; then
	# An rc file that replaces this zsh with another has to lead that one here too.
	alias exec='PANEWARD_ENTRY_WAS_ZDOTDIR=${ZDOTDIR-} ZDOTDIR=$PANEWARD_ENTRY_SCRIPTS exec'
	# sched runs just before the first prompt, and unlike a precmd hook is not lost to an assignment.
	zmodload zsh/sched && sched +0 'if [[ -e $PANEWARD_ENTRY_TICKET ]]; then . "$PANEWARD_ENTRY_SCRIPTS/enter.zsh"; fi'
fi
if [[ -f ${ZDOTDIR:-$HOME}/.zshenv ]]; then . "${ZDOTDIR:-$HOME}/.zshenv"; fi
