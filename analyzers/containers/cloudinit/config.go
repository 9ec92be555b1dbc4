package cloudinit

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/command"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A config is a cloud-config. Its nodes are placed in the bare text, which may have been rendered from several files.
type config struct {
	boot
	bare *doc.Source
	// script is what it does, spelt as shell, so that a file which it writes is judged as one that a script writes.
	script []doc.Stretch
}

func (b boot) readConfig() {
	c := config{boot: b, bare: doc.NewSource(b.data.Path, b.withoutUnknownLines())}
	if !b.ctx.Afford(b.data.Start(), len(b.data.Text)) {
		return
	}
	document, err := doc.Parse(c.bare, doc.YAML)
	if refused, failed := errors.AsType[*doc.Error](err); failed {
		problem := &fact.Problem{Origin: fact.StatedAt(b.data.Relay(refused.At)), Kind: fact.Unreadable, Peripheral: !refused.TooLarge}
		if problem.Reason = flaw.InvalidSyntax.With(string(doc.YAML), refused.Reason); refused.TooLarge {
			problem.Kind, problem.Reason = fact.TooLarge, flaw.NotRead.With(refused.Reason)
		}
		b.ctx.Report(problem)
		return
	}
	root := document.Root()
	root.Get("packages").Walk(c.readPackage)
	c.addCommands(root.Get("bootcmd"))
	for _, file := range root.Get("write_files").Items() {
		c.readFile(file)
	}
	c.addCommands(root.Get("snap", "commands"))
	c.addCommands(root.Get("runcmd"))
	if len(c.script) > 0 {
		c.run(b.data.Joined(c.script...))
	}
	c.readUsers(root)
}

// withoutUnknownLines makes a comment of each line that a template leaves wholly unknown, which would not parse.
func (b boot) withoutUnknownLines() string {
	var text strings.Builder
	for line := range strings.Lines(b.data.Text) {
		content := strings.TrimSpace(line)
		if strings.HasPrefix(content, "${") && strings.Index(content, "}") == len(content)-1 {
			if start := text.Len() + strings.Index(line, "$"); line[0] == '$' {
				b.Subject.Add(&fact.Problem{Origin: fact.StatedAt(b.data.At(start)), Kind: fact.Unknown, Reason: flaw.ComputedInput.With(content)})
			}
			line = strings.Replace(line, "$", "#", 1)
		}
		text.WriteString(line)
	}
	return text.String()
}

func (c *config) origin(node *doc.Node) fact.Origin {
	return fact.StatedAt(c.data.Relay(node.Position()))
}

func (c *config) readPackage(name *doc.Node) {
	agent, isAgent := knowledge.AgentOfPackage(name.Text())
	if !isAgent && knowledge.NamesAgentProduct(name.Text()) {
		agent, isAgent = knowledge.AgentOfName(name.Text())
	}
	if isAgent {
		c.Subject.Add(&fact.AgentUse{Origin: c.origin(name), Agent: agent})
	}
}

// stretch places text that was decoded from a node.
func (c *config) stretch(text string, node *doc.Node) doc.Stretch {
	c.ctx.Afford(c.data.Start(), len(text))
	placed := c.bare.Embed(text, node.At)
	return doc.Stretch{Text: text, Span: func(start, end int) fact.Position { return c.data.Relay(placed.Span(start, end)) }}
}

func (c *config) addText(text string, at *doc.Node) {
	c.script = append(c.script, doc.Pinned(text, c.origin(at).At))
}

func (c *config) addCommands(commands *doc.Node) {
	if commands == nil {
		return
	}
	for _, each := range commands.Children {
		for _, word := range each.Items() {
			c.script = append(c.script, c.stretch(shell.Quote(word.Text())+" ", word))
		}
		c.script = append(c.script, c.stretch(each.Text()+"\n", each))
	}
}

// content returns that of an entry of write_files.
func (c *config) content(file *doc.Node) (doc.Stretch, bool) {
	content := file.Get("content")
	if !has.Any(file.Get("encoding").Text(), "b64", "base64") {
		return c.stretch(content.Text(), content), true
	}
	plain, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(content.Text()), ""))
	if packed, notPacked := gzip.NewReader(bytes.NewReader(plain)); notPacked == nil {
		plain, err = analyzers.ReadAll(packed)
	}
	if !c.ctx.Afford(c.data.Start(), len(plain)) || err != nil {
		return doc.Stretch{}, false
	}
	// Where a template has encoded a file, this is the start of that file.
	text := doc.Decode(plain)
	return doc.Stretch{Text: text, Span: c.ctx.Sources.Text(text, c.stretch(content.Text(), content).Span(0, 1)).Span}, true
}

func (c *config) readFile(file *doc.Node) {
	name := file.Get("path")
	if !name.Present() || !file.Get("content").Present() && file.Get("source") == nil {
		return
	}
	content, isRead := doc.Stretch{}, file.Get("content").Present()
	if isRead {
		content, isRead = c.content(file)
	}
	if !isRead || container.IsUnknown(content.Text) && len(strings.Fields(content.Text)) == 1 {
		isCoders := strings.Contains(file.Get("content").Text(), "coder_agent_")
		if !isCoders && (has.AnySuffix(name.Text(), ".sh", ".service") || MayShowAgent(name.Text())) {
			c.Subject.Add(&fact.Problem{Origin: c.origin(name), Kind: fact.Unknown, Reason: flaw.ComputedInput.With(name.Text())})
		}
		return
	}
	if _, isShell := command.Shebang(content.Text); isShell && c.isRun(name.Text()) {
		c.run(c.data.Joined(content))
		return
	}
	const end = "END_OF_WRITTEN_FILE"
	c.addText("cat > "+shell.Quote(name.Text())+" <<'"+end+"'\n", name)
	c.script = append(c.script, content)
	c.addText("\n"+end+"\n", name)
}

// isRun reports whether anything else names a script, or it lies where it is run unasked.
func (c *config) isRun(name string) bool {
	return has.Any(name, "/scripts/per-", "/profile.d/") ||
		c.ctx.Afford(c.data.Start(), len(c.bare.Text)/bytesPerSearch) && strings.Count(c.bare.Text, path.Base(name)) > 1
}

// bytesPerSearch is how much text can be searched in a step.
const bytesPerSearch = 64
