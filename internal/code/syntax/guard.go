package syntax

// Deepest bounds the depth of every tree that a Parser returns, so that it may be walked by recursion.
const Deepest = 4000

// TooDeep is the reason for refusing a deeper one.
const TooDeep = "the code is nested too deeply"

// stepsAtOnce spares a call of afford for each token.
const stepsAtOnce = 64

// A Guard keeps a parser within its allowance and its stack. It stops the parser by a panic, which Read and Attempt catch.
type Guard struct {
	afford      func(steps int) bool
	owed, depth int
	isAtLimit   bool
}

// Read collects what next returns, a statement at the top of the file at a time, until it reports the end.
func (g *Guard) Read(afford func(steps int) bool, next func() (statements []Node, more bool)) (file []Node, err *Error) {
	g.afford = afford
	defer func() { err = caught(recover()) }()
	var w walker
	w.visit = func(node Node) bool {
		if w.depth >= Deepest {
			g.stop(node.Place().Start, TooDeep)
		}
		return true
	}
	for end := 0; ; {
		statements, more := next()
		g.settle(end)
		// A chain such as a+b+c is read by a loop, so only the tree shows its depth.
		w.walk(statements...)
		file = append(file, statements...)
		if !more {
			return file, nil
		}
		if len(statements) > 0 {
			end = statements[len(statements)-1].Place().End
		}
	}
}

// Attempt reports whether read accepts what follows. If not, the caller rewinds its lexer. A limit is not caught.
func (g *Guard) Attempt(read func() bool) (isRead bool) {
	depth := g.depth
	defer func() {
		if !g.isAtLimit {
			isRead, g.depth = caught(recover()) == nil && isRead, depth
		}
	}()
	return read()
}

func caught(thrown any) *Error {
	err, isOurs := thrown.(*Error)
	if thrown != nil && !isOurs {
		panic(thrown)
	}
	return err
}

// Step pays for one token.
func (g *Guard) Step(offset int) { g.Spend(offset, 1) }

// Spend pays for work that is worth several tokens.
func (g *Guard) Spend(offset, steps int) {
	if g.owed += steps; g.owed >= stepsAtOnce {
		g.settle(offset)
	}
}

func (g *Guard) settle(offset int) {
	if g.owed > 0 && !g.afford(g.owed) {
		g.stop(offset, "the code is too long")
	}
	g.owed = 0
}

// Enter starts a rule that may come to call itself. Leave ends it.
func (g *Guard) Enter(offset int) {
	if g.depth++; g.depth > Deepest {
		g.stop(offset, TooDeep)
	}
}

// Leave undoes Enter.
func (g *Guard) Leave() { g.depth-- }

func (g *Guard) stop(offset int, reason string) {
	g.isAtLimit = true
	panic(&Error{Offset: offset, Reason: reason, IsLimit: true})
}

// Fail stops at a fault in the source.
func Fail(offset int, reason string) { panic(&Error{Offset: offset, Reason: reason}) }
