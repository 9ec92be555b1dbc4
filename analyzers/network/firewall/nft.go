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
			rules.Read("nft", nil, shell.Verbatim(file.Source))
			rules.StateAlone(ctx)
		},
	}
}

// FormatName is the format under which a file of rules is listed as examined.
const FormatName fact.Format = "firewall-rules"

// An nftReader reads the syntax of nftables 1.1, in blocks or as commands.
type nftReader struct {
	*Ruleset
	// blocks are the heads of the open blocks, such as "chain output".
	blocks  [][]shell.Word
	defined map[string][]shell.Word
}

func (s *Ruleset) nftCommand(arguments []shell.Word, input shell.Word) {
	if len(arguments) > 0 && !slices.ContainsFunc(arguments, func(word shell.Word) bool { return word.Text == "-f" || word.Text == "--file" }) {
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
	reader.read(input)
}

func (n *nftReader) read(input shell.Word) {
	var statement []shell.Word
	inList := false
	for token := range n.tokens(input, "\n;{},") {
		switch {
		case token.Text == "{" && opensBlock(statement):
			n.blocks, statement = append(n.blocks, statement), nil
		case token.Text == "{" || inList && token.Text == "}":
			statement, inList = append(statement, token), token.Text == "{"
		case inList && (token.Text == "\n" || token.Text == ","):
		case token.Text == "\n" || token.Text == ";" || token.Text == "}":
			n.statement(statement)
			if statement = nil; token.Text == "}" && len(n.blocks) > 0 {
				n.blocks = n.blocks[:len(n.blocks)-1]
			}
		default:
			statement = append(statement, token)
		}
	}
}

func opensBlock(head []shell.Word) bool {
	return slices.ContainsFunc(head[:min(len(head), 2)], func(word shell.Word) bool {
		return word.Text == "table" || word.Text == "chain" || word.Text == "set"
	})
}

func (n *nftReader) statement(words []shell.Word) {
	var kind, name string
	if len(n.blocks) > 0 {
		head := n.blocks[len(n.blocks)-1]
		kind, name = head[0].Text, head[len(head)-1].Text
		if kind == "add" || kind == "create" {
			kind = head[1].Text
		}
	}
	switch first, second := wordAt(words, 0).Text, wordAt(words, 1).Text; {
	case len(words) == 0 || !n.budget.Afford(words[0].At, len(name)/bytesPerStep):
	case first == "define" && len(words) > 3:
		n.defined["$"+second], _ = n.operand(words[3:])
	case first == "include" && len(words) > 1:
		n.include(words[1])
	case first == "delete" || first == "destroy" || first == "flush":
		n.removeNft(words)
	case second == "element" && len(words) > 5:
		members, _ := n.operand(words[5:])
		n.addToSet(words[4].Text, members...)
	case second == "rule" && len(words) > 4:
		chain := 3
		if slices.Contains([]string{"inet", "ip", "ip6"}, words[2].Text) {
			chain++
		}
		n.add(ipv4, nftChain(words[chain].Text), n.rule(words[chain:]), first == "insert")
	case kind == "set" && first == "elements" && len(words) > 2:
		members, _ := n.operand(words[2:])
		n.addToSet(name, members...)
	case kind == "chain":
		n.chainStatement(nftChain(name), words)
	}
}

// nftChain keeps a chain that is only named "OUTPUT" apart from the hook.
func nftChain(name string) string { return "nft " + name }

func (n *nftReader) chainStatement(chain string, words []shell.Word) {
	switch words[0].Text {
	case "type":
		if wordAt(words, 1).Text == "filter" && wordAt(words, 3).Text == "output" {
			n.add(ipv4, outputChain, rule{Origin: fact.StatedAt(words[0].At), verdict: jump, chain: chain}, false)
			n.noteHook()
		}
	case "policy":
		if hooks := n.chains[ipv4][outputChain]; n.mayFollow(len(hooks)) && slices.ContainsFunc(hooks, func(each rule) bool { return each.chain == chain }) {
			n.policies = append(n.policies, n.rule(words))
		}
	default:
		n.add(ipv4, chain, n.rule(words), false)
	}
}

// noteHook remembers the table of the open chain, which its outermost block names after the family.
func (n *nftReader) noteHook() {
	head := n.blocks[0]
	table := len(head) - 1
	if head[0].Text != "table" && wordAt(head, 1).Text != "table" {
		table = max(table-1, 0)
	}
	n.hookedTables[head[table].Text] = true
}

// operand reads a value, a list in braces, or values parted by commas.
func (n *nftReader) operand(words []shell.Word) (values []shell.Word, length int) {
	switch {
	case len(words) == 0:
		return nil, 0
	case words[0].Text == "{":
		end := slices.IndexFunc(words, func(word shell.Word) bool { return word.Text == "}" })
		if end < 0 {
			end = len(words)
		}
		return words[1:end], end + 1
	case n.defined[words[0].Text] != nil:
		values = n.defined[words[0].Text]
		for _, value := range values {
			if !n.budget.Afford(words[0].At, stepsPerWord+len(value.Text)/bytesPerStep) {
				return words[:1], 1
			}
		}
		return values, 1
	}
	for values, length = words[:1:1], 1; wordAt(words, length).Text == ","; length += 2 {
		values = append(values, wordAt(words, length+1))
	}
	return values, length
}

// nftMatches gives the option of iptables that means the same as a keyword.
var nftMatches = map[string]string{
	"daddr": "-d", "dport": "--dport", "sport": "--sport", "oif": "-o", "oifname": "-o", "state": "--state",
	"skuid": "--uid-owner", "skgid": "--gid-owner", "l4proto": "-p", "protocol": "-p",
}

func (n *nftReader) rule(words []shell.Word) rule {
	read := rule{Origin: fact.Origin{At: words[0].At, Condition: words[0].Condition}}
	for i := 0; i < len(words); i++ {
		switch keyword := words[i].Text; keyword {
		case "accept", "drop", "reject":
			read.target(keyword)
			return read
		case "jump", "goto":
			read.target(nftChain(wordAt(words, i+1).Text))
		case "icmp", "icmpv6":
			read.protocol(keyword)
		default:
			if option := nftMatches[keyword]; option != "" {
				i += n.match(&read, option, words[i+1:])
			}
		}
	}
	return read
}

// match applies the operand of a keyword, and returns how many words that took.
func (n *nftReader) match(to *rule, option string, words []shell.Word) int {
	if wordAt(words, 0).Text == "!=" {
		to.match(option, wordAt(words, 1), true)
		return 1
	}
	values, length := n.operand(words)
	if option == "--state" {
		values = []shell.Word{shell.Join(values)}
	}
	for _, value := range values {
		if set, isSet := strings.CutPrefix(value.Text, "@"); isSet && option == "-d" {
			to.set = set
		} else {
			to.match(option, value, false)
		}
	}
	return length
}
