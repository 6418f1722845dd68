package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

func jsonFlag(cmd *cobra.Command, asJSON *bool) *cobra.Command {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
	return cmd
}

// span is a flag's duration, in seconds if it has no unit.
type span time.Duration

func (s *span) Type() string { return "duration" }

func (s *span) String() string {
	if *s == 0 {
		return ""
	}
	return time.Duration(*s).String()
}

func (s *span) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d < 0 {
		return errors.New("give seconds, or a duration such as 500ms or 2m")
	}
	*s = span(d)
	return nil
}

func timeoutFlag(cmd *cobra.Command, timeout *span) {
	cmd.Flags().Var(timeout, "timeout", "give up after this long: seconds, or such as 500ms or 2m (default: never)")
}

// percent is a flag's share of the room. It is 0 unless it is given.
type percent int

func (p *percent) Type() string { return "percent" }

func (p *percent) String() string { return strconv.Itoa(int(*p)) }

func (p *percent) Set(text string) error {
	n, err := strconv.Atoi(strings.TrimSuffix(text, "%"))
	if err != nil || n < 1 || n > 100 {
		return errors.New("give a percentage from 1% to 100%")
	}
	*p = percent(n)
	return nil
}
