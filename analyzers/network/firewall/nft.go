package firewall

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Format reads files of nftables rules.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: FormatName, Paths: []string{"*.nft", "nftables.conf"},
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) {
			// A server's list of unwelcome addresses can be vast, and says nothing of what gets out.
			if !has.Any(file.Text, "output", "include") {
				return
			}
			rules := New(ctx.Budget(file.Path))
			rules.Include = func(included shell.Word) (shell.Word, bool) {
				name := path.Join(path.Dir(included.At.Path), included.Text)
				if opened := ctx.Sources.Optional(name, FormatName); opened != nil {
					ctx.Sources.Claim(name)
					return shell.Verbatim(opened.Source), true
				}
				return shell.Word{}, false
			}
			rules.Read(shell.Word{Text: "nft"}, nil, shell.Verbatim(file.Source))
			rules.StateAlone(ctx)
		},
	}
}

// FormatName is the format under which a file of rules is listed as examined.
const FormatName fact.Format = "firewall-rules"

// An nftReader reads the syntax of nftables 1.1, in blocks or as commands.
type nftReader struct {
	*Ruleset
	load
	// blocks are the open ones, outermost first.
	blocks  []object
	defined map[string][]shell.Word
}

// An object is what a block or a command is about.
type object struct {
	// kind is "table", "chain", "rule", "set", "element" or "ruleset".
	kind  string
	table *table
	name  string
	head  shell.Word
}

func (s *Ruleset) nftCommand(arguments []shell.Word, input shell.Word) {
	if slices.ContainsFunc(arguments, func(word shell.Word) bool { return word.Text == "-c" || word.Text == "--check" }) {
		return
	}
	if len(arguments) > 0 && !loadsFile(arguments) {
		input = shell.Join(arguments)
		input.Condition = arguments[0].Condition
		// An address keeps the lookup that gave it.
		looked := slices.IndexFunc(arguments, func(word shell.Word) bool { return len(word.Producers()) > 0 })
		if looked > 4 && arguments[1].Text == "element" {
			address := arguments[looked]
			address.Text = strings.TrimSuffix(strings.TrimPrefix(address.Text, "{ "), " }")
			s.addToSet(arguments[4].Text, address)
			return
		}
	}
	reader := nftReader{Ruleset: s, defined: map[string][]shell.Word{}}
	// A file that is read by itself may be a part of another, and a single command may follow those of another script.
	reader.isPartial = !loadsFile(arguments) || s.removal.At.Path != "" || strings.Contains(input.Text, "$(") ||
		slices.ContainsFunc(arguments, func(word shell.Word) bool { return has.AnyPrefix(word.Text, "-D", "--define") })
	reader.read(input)
	if len(reader.blocks) > 0 && !reader.isPartial {
		reader.refuse(reader.blocks[0].head)
	}
	reader.end()
}

func loadsFile(arguments []shell.Word) bool {
	return slices.ContainsFunc(arguments, func(word shell.Word) bool { return word.Text == "-f" || word.Text == "--file" })
}

func (n *nftReader) read(input shell.Word) {
	var statement []shell.Word
	inList := false
	for token := range n.tokens(input, "\n;{},") {
		switch {
		case token.Text == "{" && opensBlock(statement):
			opened, _ := n.objectOf(statement)
			n.declare(opened)
			opened.head = statement[0]
			n.blocks, statement = append(n.blocks, opened), nil
		case token.Text == "{" || inList && token.Text == "}":
			statement, inList = append(statement, token), token.Text == "{"
		case inList && (token.Text == "\n" || token.Text == ","):
		case token.Text == "\n" || token.Text == ";" || token.Text == "}":
			n.statement(statement)
			if statement = nil; token.Text == "}" {
				n.closeBlock(token)
			}
		default:
			statement = append(statement, token)
		}
	}
}

func (n *nftReader) closeBlock(brace shell.Word) {
	if len(n.blocks) > 0 {
		n.blocks = n.blocks[:len(n.blocks)-1]
	} else if !n.isPartial {
		n.refuse(brace)
	}
}

func (n *nftReader) declare(named object) {
	n.declared[declaration{named.table, strings.Replace(named.kind, "map", "set", 1), named.name}] = true
	n.isPartial = n.isPartial || strings.Contains(named.name, "$")
}

func opensBlock(head []shell.Word) bool {
	return slices.ContainsFunc(head[:min(len(head), 2)], func(word shell.Word) bool { return has.Field("table chain set map", word.Text) })
}

var nftFamilies = map[string]family{"ip": ipv4, "ip6": ipv6, "inet": ipv4 | ipv6, "arp": 0, "bridge": 0, "netdev": 0}

// objectOf reads "[VERB] KIND [FAMILY] TABLE [NAME]", where a table's block spares the family and the table.
func (n *nftReader) objectOf(words []shell.Word) (named object, rest []shell.Word) {
	if has.Field(nftVerbs, words[0].Text) {
		words = words[1:]
	}
	take := func() string {
		word := wordAt(words, 0)
		words = words[min(1, len(words)):]
		return word.Text
	}
	if named.kind = take(); len(n.blocks) > 0 {
		named.table = n.blocks[0].table
	} else {
		of := "ip"
		if _, isFamily := nftFamilies[wordAt(words, 0).Text]; isFamily {
			of = take()
		}
		named.table = n.table(of+" "+take(), nftFamilies[of])
	}
	if named.kind != "table" {
		named.name = take()
	}
	return named, words
}

const nftVerbs = "add create insert replace delete destroy flush"

func (n *nftReader) statement(words []shell.Word) {
	var open object
	if len(n.blocks) > 0 {
		open = n.blocks[len(n.blocks)-1]
	}
	n.isPartial = n.isPartial || wordAt(words, 0).State == fact.Unresolved
	switch first := wordAt(words, 0).Text; {
	case len(words) == 0 || !n.budget.Afford(words[0].At, len(open.name)/bytesPerStep):
	case (first == "define" || first == "redefine") && len(words) > 3:
		n.defined["$"+words[1].Text], _ = n.operand(words[3:])
	case first == "include" && len(words) > 1:
		n.include(words[1])
	case open.kind == "table" && first == "flags":
		open.table.isDormant = slices.Contains(shell.Texts(words), "dormant")
	case open.kind == "set" && first == "flags" && slices.Contains(shell.Texts(words), "interval"):
		n.declared[declaration{open.table, "interval", open.name}] = true
	case open.kind == "set" && first == "elements" && len(words) > 2:
		members, _ := n.operand(words[2:])
		n.checkMembers(open, members)
		n.addToSet(open.name, firstParts(members)...)
	case open.kind == "chain":
		n.chainStatement(open.table.chain(open.name), words)
	case open.kind == "" && has.Field(nftVerbs+" rule", first):
		n.command(words)
	}
}

func (n *nftReader) chainStatement(own *chain, words []shell.Word) {
	switch first := words[0]; first.Text {
	case "type":
		if wordAt(words, 1).Text == "filter" && wordAt(words, 3).Text == "output" {
			n.hook(own, first.Origin)
		}
		if wordAt(words, 2).Text == "hook" && len(words) == 4 {
			n.refuse(words[3]) // It lacks a priority.
		}
	case "policy":
		if chosen := wordAt(words, 1); chosen.State != fact.Unresolved && !has.Field("accept drop", chosen.Text) {
			n.refuse(chosen)
		}
		if policy := n.rules(first, words[1:])[0]; own.policies != nil {
			policy.byDefault, own.policies = policy.Condition == "", append(own.policies, policy)
		}
	default:
		n.checkRule(own.table, words)
		for _, each := range n.rules(first, words) {
			n.insert(own, len(own.rules), each)
		}
	}
}

func (n *nftReader) command(words []shell.Word) {
	verb := words[0]
	named, rest := n.objectOf(words)
	own := named.table.chain(named.name)
	switch {
	case has.Field("delete destroy flush", verb.Text):
		n.removeNft(verb, named, slices.ContainsFunc(words, func(word shell.Word) bool { return word.State == fact.Unresolved }))
	case named.kind == "chain":
		n.declare(named)
	case named.kind == "element":
		members, _ := n.operand(rest)
		n.checkMembers(named, members)
		n.addToSet(named.name, firstParts(members)...)
	case named.kind == "rule":
		index := len(own.rules)
		if has.Field("position handle index", wordAt(rest, 0).Text) && len(rest) > 1 {
			index, rest = unknownPlace, rest[2:]
		} else if verb.Text == "insert" {
			index = 0
		}
		if n.checkRule(named.table, rest); verb.Text == "replace" {
			n.doubt(own, verb.Origin)
		}
		for _, each := range n.rules(words[len(words)-len(rest)-1], rest) {
			each.Condition = verb.Condition
			n.insert(own, index, each)
		}
	}
}

// removeNft reads a command that deletes or flushes. One whose names are not known may mean any table.
func (n *nftReader) removeNft(verb shell.Word, named object, isUnknown bool) {
	switch empties := verb.Text == "flush"; {
	case named.kind == "rule":
		n.doubt(named.table.chain(named.name), verb.Origin)
	case named.kind == "ruleset" || isUnknown && (named.kind == "table" || named.kind == "chain"):
		condition := verb.Condition
		if isUnknown {
			condition = notDeleted
		}
		for _, each := range n.tables {
			n.deleteTable(each, condition)
		}
	case named.kind == "table" && empties:
		n.flushTable(named.table, verb.Condition)
	case named.kind == "table":
		n.deleteTable(named.table, verb.Condition)
	case named.kind == "chain" && empties:
		n.flush(named.table.chain(named.name), verb.Condition)
	case named.kind == "chain":
		n.deleteChain(named.table, named.name, verb.Condition)
	}
}

func (n *nftReader) include(file shell.Word) {
	if n.Include != nil && n.budget.Afford(file.At, includeSteps) {
		if text, found := n.Include(file); found {
			text.Condition = file.Condition
			n.read(text)
			return
		}
	}
	if n.included == nil {
		n.included = &file
	}
}
