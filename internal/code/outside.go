package code

import (
	"iter"
	"math"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// A Call goes to something that the file does not define.
type Call struct {
	syntax.Span
	// Name is the Path of what is called. That of a method of a known value starts with its dot.
	Name string
	// Parent is the call that made what this one is a method of, or nil.
	Parent *Call
	// IsTagged marks a template with a tag. Its one argument lists the text and what is pasted into it, in turn.
	IsTagged bool
	// IsComputed marks a call to a member whose name is not known.
	IsComputed bool
	// IsSet marks a fragment that has no order, and so only lists its flags.
	IsSet bool
	// Inner are the calls that a function of another file of the target makes for this one, with something that this file wrote.
	Inner []*Call

	script    *script
	frame     *frame
	guard     *guard
	time      int
	receiver  value
	arguments *list
	keywords  *object
	result    *unknown
}

// Method is the last part of the call's name.
func (c *Call) Method() string { return c.Name[strings.LastIndexByte(c.Name, '.')+1:] }

// When is the switch, off by default, that the call waits for, or nil. Other tests before a call are only the program's course.
func (c *Call) When() *Condition { return c.script.request(c.guard) }

// IsCertain reports whether no test stands before the call.
func (c *Call) IsCertain() bool { return !c.guard.hasTest() }

// A Caller is a function of the target that is running when a call is made.
type Caller struct {
	syntax.Span
	Name string
	// Registrars are its decorators, or the call that it was handed to.
	Registrars []*Call
}

// Callers yields those of the file itself, the innermost first.
func (c *Call) Callers() iter.Seq[Caller] {
	return func(yield func(Caller) bool) {
		for at := c.frame; at != nil && at.function != nil && c.script.afford(1); at = at.caller {
			if running := at.function; !isForeign(running.Span) && !yield(Caller{running.Span, running.name, running.registrars}) {
				return
			}
		}
	}
}

// A Form is one of the ways in which a call may be made.
type Form struct {
	*Call
	// Receiver is what a method is called on, where that is no module.
	Receiver  *Data
	Arguments []*Data
	// Keywords also holds what is assigned to the members of the call's result.
	Keywords *Data
}

// Forms returns a few forms that between them hold every part of the arguments, and whether there are more.
func (c *Call) Forms() (forms []Form, isPartial bool) { return c.formsAt(c.time) }

// LastForms is Forms for a call that makes options, which count as they stand in the end.
func (c *Call) LastForms() (forms []Form, isPartial bool) { return c.formsAt(math.MaxInt) }

func (c *Call) formsAt(time int) (forms []Form, isPartial bool) {
	r := c.script.resolver(c.guard, time)
	isComplete := r.forms(func() {
		form := Form{Call: c, Arguments: r.items(c.arguments), Keywords: ObjectOf(c.Span, r.members(c.keywords)...)}
		if _, isInstance := c.receiver.(*object); c.receiver != nil && !isInstance {
			form.Receiver = r.resolve(c.receiver)
		}
		if c.result != nil && c.result.assigned != nil {
			r.time = math.MaxInt
			form.Keywords.Items = append(form.Keywords.Items, r.members(c.result.assigned)...)
			r.time = time
		}
		forms = append(forms, form)
	})
	return forms, !isComplete
}

// Argument returns the one at an index, or else that of a keyword, or nil.
func (f Form) Argument(index int, keywords ...string) *Data {
	if index >= 0 && index < len(f.Arguments) {
		return f.Arguments[index]
	}
	return f.Keywords.Get(keywords...)
}

// Options joins the keywords and the members of every argument that is an object, since languages differ in which they use.
func (f Form) Options() *Data {
	all := ObjectOf(f.Span)
	for _, argument := range f.Arguments {
		all.Items = append(all.Items, argument.Members()...)
	}
	all.Items = append(all.Items, f.Keywords.Items...)
	return all
}

// Holding returns a test of whether a call is given a string of interest. It remembers its answers.
func (p *Program) Holding(isOfInterest func(text string) bool) func(*Call) bool {
	byText := map[string]bool{}
	return p.script.search(func(plain *Data) bool {
		text := plain.Text()
		answer, isKnown := byText[text]
		if !isKnown {
			answer = isOfInterest(text)
			byText[text] = answer
		}
		return answer
	}).isGiven
}

// IsShort reports whether so much of the budget is gone that the rest should go to what is sure to matter.
func (p *Program) IsShort() bool { return p.script.budget.Spent() > budget.Steps/3*2 }

// A search finds out which calls are given a scalar of some sort.
type search struct {
	*script
	matches func(*Data) bool
	answers map[value]bool
	// waiting stacks the parts of the values that are being looked into.
	waiting []value
}

func (s *script) search(matches func(*Data) bool) *search {
	return &search{script: s, matches: matches, answers: map[value]bool{}}
}

func (s *search) isGiven(call *Call) bool {
	return s.holds(call.arguments, 0) || s.holds(call.keywords, 0)
}

func (s *search) holds(v value, depth int) (holds bool) {
	if v == nil {
		return false
	}
	plain, isData := v.(*Data)
	// Most values are short strings, or unknowns with no parts. Remembering those costs more than looking again.
	if isData && len(plain.Pieces) == 1 && len(plain.Pieces[0].Text) < longestPath && plain.Items == nil {
		return s.afford(1) && s.matches(plain)
	}
	if stands, isUnknown := v.(*unknown); isUnknown && stands.usual == nil && stands.grown == nil && stands.assigned == nil {
		return false
	}
	if known, isKnown := s.answers[v]; isKnown || depth == maxDepth || !s.afford(1) {
		return known
	}
	if isData {
		s.answers[v] = s.afford(plain.weight()) && s.matches(plain)
		return s.answers[v]
	}
	first := len(s.waiting)
	if s.waiting = appendParts(s.waiting, v); len(s.waiting) == first {
		return false
	}
	s.answers[v] = false
	for i, end := first, len(s.waiting); i < end && !holds; i++ {
		holds = s.holds(s.waiting[i], depth+1)
	}
	if s.waiting = s.waiting[:first]; holds {
		s.answers[v] = true
	}
	return holds
}

// sources yields the calls whose results an unknown may have been made from.
func (p *Program) sources(start *unknown) iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		seen := map[value]bool{nil: true}
		for queue := []value{start}; len(queue) > 0 && p.script.afford(pieceCost); queue = queue[1:] {
			next := queue[0]
			if seen[next] {
				continue
			}
			seen[next], queue = true, appendParts(queue, next)
			switch next := next.(type) {
			case *Data:
				for _, piece := range next.Pieces {
					if piece.stands != nil {
						queue = append(queue, piece.stands)
					}
				}
			case *unknown:
				if queue = append(queue, next.inputs...); next.maker != nil && !yield(next.maker) {
					return
				}
			}
		}
	}
}
