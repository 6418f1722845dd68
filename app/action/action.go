// Package action is the one table of what the user can ask for by key, palette
// or click. The bindings, the hints, the help screen and docs/keys.md all come
// from it. It holds no behaviour: the server maps each Name to a handler.
package action

import (
	"strconv"
	"strings"
)

// Name identifies an action. It is the action's key in the config file, so it
// never changes.
type Name string

// The actions. Those that go to a workspace by number come from Workspace.
const (
	SplitRight   Name = "split-right"
	SplitDown    Name = "split-down"
	FocusLeft    Name = "focus-left"
	FocusRight   Name = "focus-right"
	FocusUp      Name = "focus-up"
	FocusDown    Name = "focus-down"
	NextPane     Name = "next-pane"
	LastPane     Name = "last-pane"
	ResizeLeft   Name = "resize-left"
	ResizeRight  Name = "resize-right"
	ResizeUp     Name = "resize-up"
	ResizeDown   Name = "resize-down"
	ResizeLeft5  Name = "resize-left-5"
	ResizeRight5 Name = "resize-right-5"
	ResizeUp5    Name = "resize-up-5"
	ResizeDown5  Name = "resize-down-5"
	Zoom         Name = "zoom"
	SwapPrevious Name = "swap-previous"
	SwapNext     Name = "swap-next"
	BreakPane    Name = "break-pane"
	MovePane     Name = "move-pane"
	ClosePane    Name = "close-pane"
	Reopen       Name = "reopen"

	RenamePane     Name = "rename-pane"
	NumberPanes    Name = "number-panes"
	SyncPanes      Name = "sync-panes"
	NextLayout     Name = "next-layout"
	EvenOut        Name = "even-out"
	Rotate         Name = "rotate"
	RotateBack     Name = "rotate-back"
	EvenHorizontal Name = "layout-even-horizontal"
	EvenVertical   Name = "layout-even-vertical"
	MainHorizontal Name = "layout-main-horizontal"
	MainVertical   Name = "layout-main-vertical"
	Tiled          Name = "layout-tiled"

	GoToWorkspace     Name = "go-to-workspace"
	MoveWorkspace     Name = "move-workspace"
	MoveWorkspaceUp   Name = "move-workspace-up"
	MoveWorkspaceDown Name = "move-workspace-down"

	CopyMode   Name = "copy-mode"
	ScrollBack Name = "scroll-back"
	Paste      Name = "paste"

	PreviousPrompt Name = "previous-prompt"
	NextPrompt     Name = "next-prompt"
	CopyOutput     Name = "copy-output"

	NewTask     Name = "new-task"
	Review      Name = "review"
	MergeTask   Name = "merge-task"
	ArchiveTask Name = "archive-task"
	Tasks       Name = "tasks"

	NewWorkspace      Name = "new-workspace"
	NextWorkspace     Name = "next-workspace"
	PreviousWorkspace Name = "previous-workspace"
	LastWorkspace     Name = "last-workspace"
	ChooseWorkspace   Name = "choose-workspace"
	RenameWorkspace   Name = "rename-workspace"
	CloseWorkspace    Name = "close-workspace"

	Inbox        Name = "inbox"
	NextAgent    Name = "next-agent"
	Sessions     Name = "sessions"
	Search       Name = "search"
	Read         Name = "read"
	Fork         Name = "fork"
	Resume       Name = "resume"
	Dismiss      Name = "dismiss"
	SpawnAgent   Name = "spawn-agent"
	StopAgent    Name = "stop-agent"
	InstallHooks Name = "install-hooks"

	Snapshots     Name = "snapshots"
	SaveSnapshot  Name = "save-snapshot"
	Import        Name = "import"
	OpenProject   Name = "open-project"
	ToggleSidebar Name = "toggle-sidebar"
	NarrowSidebar Name = "narrow-sidebar"
	WidenSidebar  Name = "widen-sidebar"
	ToggleDock    Name = "toggle-dock"
	NewDockPane   Name = "new-dock-pane"
	Palette       Name = "palette"
	Help          Name = "help"
	ReloadConfig  Name = "reload-config"
	Restart       Name = "restart"
	SendPrefix    Name = "send-prefix"
	Detach        Name = "detach"
	Quit          Name = "quit"
)

// NumberedWorkspaces is how many workspaces have an action of their own.
const NumberedWorkspaces = 9

// Workspace names the action that goes to the nth workspace, counted from 1.
func Workspace(n int) Name { return Name("workspace-" + strconv.Itoa(n)) }

// Action is one row of the table.
type Action struct {
	Name  Name
	Title string
	Group string
	// Keys are pressed after the prefix. With none, only the palette has the action.
	Keys []string
	// RootKeys are pressed with no prefix. Only the user gives any.
	RootKeys []string
	// Hint is the word shown beside the key while the prefix is pending, if any.
	Hint string
	// Repeats means that the key may be pressed again without the prefix.
	Repeats bool
	// Destructive means that it ends or discards something, so a slip in the palette must not find it.
	Destructive bool
	// OverPopup means that it works while a popup is open, which the rest would act behind.
	OverPopup bool

	family family
}

// family lets like actions share a line of help while they have their default keys.
type family struct{ keys, title string }

// All returns the table with its default keys, in the order of the help screen.
func All() []Action {
	var (
		focus  = family{"arrows", "Focus by direction"}
		nudge  = family{"ctrl+arrows", "Resize by 1 cell"}
		shove  = family{"alt+arrows", "Resize by 5 cells"}
		hop    = family{"o ;", "Next, last pane"}
		swap   = family{"{ }", "Swap with previous, next"}
		cycle  = family{"n p l", "Next, previous, last"}
		edge   = family{"< >", "Resize sidebar"}
		preset = family{"alt+1-5", "A layout by number"}
		turn   = family{"ctrl+o alt+o", "Rotate panes, and back"}
		shift  = family{"shift+up down", "Move it up, down"}
		number = family{"1-9", "Go to one by number"}

		table = make([]Action, 0, 100)
		group string
	)
	add := func(name Name, keys, title string, more Action) {
		more.Name, more.Keys, more.Title, more.Group = name, strings.Fields(keys), title, group
		table = append(table, more)
	}

	group = "Panes"
	add(SplitRight, "%", "Split right", Action{Hint: "split"})
	add(SplitDown, `"`, "Split down", Action{Hint: "split down"})
	add(FocusLeft, "left", "Focus left", Action{family: focus})
	add(FocusRight, "right", "Focus right", Action{family: focus})
	add(FocusUp, "up", "Focus up", Action{family: focus})
	add(FocusDown, "down", "Focus down", Action{family: focus})
	add(NextPane, "o", "Next pane", Action{family: hop})
	add(LastPane, ";", "Last pane", Action{family: hop})
	add(ResizeLeft, "ctrl+left", "Resize left", Action{Repeats: true, family: nudge})
	add(ResizeRight, "ctrl+right", "Resize right", Action{Repeats: true, family: nudge})
	add(ResizeUp, "ctrl+up", "Resize up", Action{Repeats: true, family: nudge})
	add(ResizeDown, "ctrl+down", "Resize down", Action{Repeats: true, family: nudge})
	add(ResizeLeft5, "alt+left", "Resize left by 5", Action{Repeats: true, family: shove})
	add(ResizeRight5, "alt+right", "Resize right by 5", Action{Repeats: true, family: shove})
	add(ResizeUp5, "alt+up", "Resize up by 5", Action{Repeats: true, family: shove})
	add(ResizeDown5, "alt+down", "Resize down by 5", Action{Repeats: true, family: shove})
	add(Zoom, "z", "Zoom pane", Action{Hint: "zoom"})
	add(SwapPrevious, "{", "Swap with previous pane", Action{family: swap})
	add(SwapNext, "}", "Swap with next pane", Action{family: swap})
	add(BreakPane, "!", "Pane to a new workspace", Action{})
	add(MovePane, "m", "Move pane", Action{})
	add(ClosePane, "x", "Close pane", Action{Hint: "close", Destructive: true, OverPopup: true})
	add(Reopen, "u", "Reopen last closed", Action{})
	add(RenamePane, "T", "Name pane", Action{})
	add(NumberPanes, "q", "Show pane numbers", Action{})

	group = "Layout"
	add(NextLayout, "space", "Next layout", Action{})
	add(EvenHorizontal, "alt+1", "Layout: even-horizontal", Action{family: preset})
	add(EvenVertical, "alt+2", "Layout: even-vertical", Action{family: preset})
	add(MainHorizontal, "alt+3", "Layout: main-horizontal", Action{family: preset})
	add(MainVertical, "alt+4", "Layout: main-vertical", Action{family: preset})
	add(Tiled, "alt+5", "Layout: tiled", Action{family: preset})
	add(EvenOut, "E", "Even out panes", Action{})
	add(Rotate, "ctrl+o", "Rotate panes", Action{family: turn})
	add(RotateBack, "alt+o", "Rotate panes back", Action{family: turn})
	add(SyncPanes, "", "Type into all panes, or stop", Action{})

	group = "Workspaces"
	add(NewWorkspace, "c", "New workspace", Action{Hint: "new"})
	add(NextWorkspace, "n", "Next workspace", Action{family: cycle})
	add(PreviousWorkspace, "p", "Previous workspace", Action{family: cycle})
	add(LastWorkspace, "l", "Last workspace", Action{family: cycle})
	for n := 1; n <= NumberedWorkspaces; n++ {
		add(Workspace(n), strconv.Itoa(n), "Go to workspace "+strconv.Itoa(n), Action{family: number})
	}
	add(GoToWorkspace, "'", "Go to any number", Action{})
	add(ChooseWorkspace, "w", "Choose workspace", Action{Hint: "workspaces"})
	add(RenameWorkspace, ",", "Rename workspace", Action{})
	add(MoveWorkspace, ".", "Renumber workspace", Action{})
	add(MoveWorkspaceUp, "shift+up", "Move workspace up", Action{Repeats: true, family: shift})
	add(MoveWorkspaceDown, "shift+down", "Move workspace down", Action{Repeats: true, family: shift})
	add(CloseWorkspace, "&", "Close workspace", Action{Destructive: true})

	group = "Agents"
	add(Inbox, "i", "Inbox", Action{Hint: "inbox"})
	add(NextAgent, "a", "Next agent that needs you", Action{Hint: "agent"})
	add(Sessions, "r", "Sessions", Action{Hint: "sessions"})
	add(Search, "f", "Search", Action{})
	add(Read, "v", "Read conversation", Action{})
	add(Fork, "", "Fork or hand off", Action{})
	add(Resume, "enter", "Resume session in pane", Action{})
	add(Dismiss, "backspace", "Dismiss banner", Action{Destructive: true})
	add(SpawnAgent, "", "Spawn a named agent", Action{})
	add(StopAgent, "", "Stop a named agent", Action{Destructive: true})
	add(InstallHooks, "", "Install agent hooks", Action{})

	group = "Tasks"
	add(NewTask, "t", "New task", Action{})
	add(Review, "g", "Review", Action{})
	add(MergeTask, "", "Merge task", Action{Destructive: true})
	add(ArchiveTask, "", "Archive task", Action{Destructive: true})
	add(Tasks, "", "Go to or restore a task", Action{})

	group = "Scrollback"
	add(CopyMode, "[", "Copy mode", Action{OverPopup: true})
	add(ScrollBack, "pgup", "Scroll back a page", Action{OverPopup: true})
	add(Paste, "]", "Paste", Action{OverPopup: true})
	add(PreviousPrompt, "", "Go to previous shell prompt", Action{OverPopup: true})
	add(NextPrompt, "", "Go to next shell prompt", Action{OverPopup: true})
	add(CopyOutput, "", "Copy last command's output", Action{OverPopup: true})

	group = "General"
	add(Snapshots, "s", "Snapshots", Action{})
	add(SaveSnapshot, "", "Save a named snapshot", Action{})
	add(OpenProject, "", "Open a project", Action{})
	add(Import, "", "Import from another tool", Action{})
	add(ToggleSidebar, "b", "Show or hide sidebar", Action{})
	add(NarrowSidebar, "<", "Narrow the sidebar", Action{Repeats: true, family: edge})
	add(WidenSidebar, ">", "Widen the sidebar", Action{Repeats: true, family: edge})
	add(ToggleDock, "D", "Show or hide Dock", Action{})
	add(NewDockPane, "", "New Dock pane", Action{})
	add(Palette, ":", "Command palette", Action{Hint: "commands", OverPopup: true})
	add(Help, "?", "Help", Action{Hint: "help", OverPopup: true})
	add(ReloadConfig, "", "Reload config", Action{OverPopup: true})
	add(Restart, "", "Restart server", Action{})
	add(SendPrefix, DefaultPrefix, "Send the prefix on", Action{OverPopup: true})
	add(Detach, "d", "Detach", Action{Hint: "detach", OverPopup: true})
	add(Quit, "Q", "Quit and stop every pane", Action{Destructive: true, OverPopup: true})
	return table
}
