package syntax

// Walk visits each node before its children, and skips these when visit returns false. It never visits nil.
func Walk(nodes []Node, visit func(Node) bool) {
	w := walker{visit: visit}
	w.walk(nodes...)
}

type walker struct {
	visit func(Node) bool
	// depth counts the ancestors of the node being visited.
	depth int
}

func (w *walker) walk(nodes ...Node) {
	for _, node := range nodes {
		if node != nil && w.visit(node) {
			w.depth++
			w.children(node)
			w.depth--
		}
	}
}

func (w *walker) entries(entries ...Entry) {
	for _, entry := range entries {
		w.walk(entry.Key, entry.Value)
	}
}

func (w *walker) children(node Node) {
	switch n := node.(type) {
	case *String:
		w.walk(n.Parts...)
	case *Member:
		w.walk(n.Of)
	case *Index:
		w.walk(n.Of, n.Key)
	case *Slice:
		w.walk(n.Of, n.From, n.To)
	case *Call:
		w.walk(n.Callee)
		w.entries(n.Arguments...)
	case *List:
		w.entries(n.Items...)
	case *Object:
		w.walk(n.Type)
		w.entries(n.Entries...)
	case *Comprehension:
		w.entries(n.Item)
		w.walk(n.Clauses...)
	case *Binary:
		w.walk(n.Left, n.Right)
	case *Not:
		w.walk(n.Of)
	case *Conditional:
		w.walk(n.Test, n.Then, n.Else)
	case *Function:
		w.walk(n.Decorators...)
		for _, parameter := range n.Parameters {
			w.walk(parameter.Target, parameter.Type, parameter.Default)
		}
		w.walk(n.Body...)
	case *Class:
		w.walk(n.Decorators...)
		w.walk(n.Bases...)
		w.walk(n.Body...)
	case *Other:
		w.walk(n.Within...)
	case *Assign:
		w.walk(n.Target, n.Value)
	case *Delete:
		w.walk(n.Target)
	case *If:
		w.walk(n.Test)
		w.walk(n.Then...)
		w.walk(n.Else...)
	case *Loop:
		w.walk(n.Key, n.Item, n.Over, n.Test)
		w.walk(n.Body...)
	case *Try:
		w.walk(n.Body...)
		for _, handler := range n.Handlers {
			w.walk(handler.Type, handler.Name)
			w.walk(handler.Body...)
		}
		w.walk(n.Finally...)
	case *Return:
		w.walk(n.Value)
	case *Throw:
		w.walk(n.Value)
	}
}

// LastName returns the last name in an expression, or "".
func LastName(node Node) string {
	switch node := node.(type) {
	case *Name:
		return node.ID
	case *Member:
		return node.Name
	}
	return ""
}
