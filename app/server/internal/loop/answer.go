package loop

// Origin says who asked for an operation.
type Origin int

// A user can be asked a Question; a script gets an error in its place.
const (
	User Origin = iota
	Script
)

// Result is the outcome of an operation.
type Result struct {
	// Pane is the pane that the operation opened or started something in, if any.
	Pane    string
	Notices []string
	// Question means that nothing has been done yet.
	Question *Question
	Err      error
}

// Question is what the user has to agree to before an operation goes on.
type Question struct {
	Title, Text string
	// Yes carries on. The operation's Answer then gets another Result.
	Yes Step
}

// Answer receives a Result inside Update, at once or in a later step.
type Answer func(Result)

// Ignore is the Answer for an operation that nobody waits for.
func Ignore(Result) {}

// Fail answers with an error.
func (a Answer) Fail(err error) { a(Result{Err: err}) }

// Noting returns an Answer that adds notices to a Result that is no error.
func (a Answer) Noting(notices ...string) Answer {
	return func(r Result) {
		if r.Err == nil {
			r.Notices = append(r.Notices, notices...)
		}
		a(r)
	}
}
