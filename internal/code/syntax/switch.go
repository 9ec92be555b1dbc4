package syntax

import "slices"

// Subject gives what each arm of a switch compares. Unless that is a short path, it is a variable that no source
// can spell, whose declaration is added to the statements. An inner switch may reuse it, as no test follows an arm.
func Subject(statements []Node, value Node) ([]Node, Node) {
	if Again(value) == value {
		return statements, value
	}
	at := value.Place()
	name := &Name{Span: at, ID: "(subject)"}
	return append(statements, &Assign{Span: at, Target: name, Value: value, Declares: true}), name
}

// A Case is an arm of a switch. It has no Test if it is the default.
type Case struct {
	Span
	Test Node
	Body []Node
	// FallsThrough marks an arm that goes on with the next.
	FallsThrough bool
}

// Switch adds the cases as a chain of If that ends at an offset.
func Switch(statements []Node, cases []Case, end int) []Node {
	var groups, fallback []*If
	for len(cases) > 0 {
		count := 1
		for count < len(cases) && cases[count-1].FallsThrough {
			count++
		}
		branch := group(cases[:count], end)
		if slices.ContainsFunc(cases[:count], func(c Case) bool { return c.Test == nil }) {
			fallback = append(fallback, branch)
		} else {
			groups = append(groups, branch)
		}
		cases = cases[count:]
	}
	var chain []Node
	for _, branch := range slices.Backward(append(groups, fallback...)) {
		if always, isBool := branch.Test.(*Bool); isBool && always.Value && chain == nil {
			chain = branch.Then
		} else {
			branch.Else, chain = chain, []Node{branch}
		}
	}
	return append(statements, chain...)
}

// group joins arms that fall into each other: `if a || b { if a { first }; second }`.
func group(cases []Case, end int) *If {
	branch := &If{Span: Span{Start: cases[0].Start, End: end}}
	for _, c := range cases {
		if len(branch.Then) > 0 {
			var again Node = &Other{Span: c.Span}
			if equal, isBinary := branch.Test.(*Binary); isBinary && equal.Operator == Equal {
				again = Join(equal.Span, Equal, Again(equal.Left), Again(equal.Right))
			}
			branch.Then = []Node{&If{Span: branch.Span, Test: again, Then: branch.Then}}
		}
		branch.Then = append(branch.Then, arm(c.Body)...)
		test := c.Test
		if test == nil {
			test = &Bool{Span: c.Span, Value: true}
		}
		if branch.Test != nil {
			test = Join(c.Span, Or, branch.Test, test)
		}
		branch.Test = test
	}
	return branch
}

// arm takes the breaks that leave a switch out of an arm: the last statement, and that of an If, whose Else gets the rest.
func arm(body []Node) []Node {
	body, _ = cutBreak(body)
	for i, statement := range slices.Backward(body) {
		branch, isIf := statement.(*If)
		if !isIf {
			continue
		}
		var thenLeaves, elseLeaves bool
		branch.Then, thenLeaves = cutBreak(branch.Then)
		branch.Else, elseLeaves = cutBreak(branch.Else)
		switch {
		case thenLeaves == elseLeaves:
			continue
		case thenLeaves:
			branch.Else = append(branch.Else, body[i+1:]...)
		default:
			branch.Then = append(branch.Then, body[i+1:]...)
		}
		body = body[:i+1]
	}
	return body
}

// cutBreak leaves a break with a label, which its span covers.
func cutBreak(body []Node) ([]Node, bool) {
	if last := len(body) - 1; last >= 0 {
		if jump, isJump := body[last].(*Jump); isJump && jump.IsBreak && jump.End-jump.Start == len("break") {
			return body[:last], true
		}
	}
	return body, false
}
