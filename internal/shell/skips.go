package shell

import (
	"regexp"
	"sync"
)

// setting matches a variable that may switch a part of a script off. The user's id and `$(...)` are none.
var setting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{?(?:[A-DF-TV-Z]|E[^U]|U[^I])`) })

// noteQuietEnd records a way in which the script ends early and well, at the word of its environment.
func (e *evaluator) noteQuietEnd(ends bool) {
	if ends && e.unskipped == "" && setting().MatchString(e.condition) {
		e.unskipped = negate(e.condition)
	}
}
