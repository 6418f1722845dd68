package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/paneward/paneward/ui/theme"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// canAsk reports whether a person is there to answer.
func canAsk() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }

// agrees asks that person. Only a yes is a yes.
func agrees(question string) bool {
	fmt.Fprint(os.Stderr, theme.Plain(question)+" [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
