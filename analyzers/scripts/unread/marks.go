package unread

import (
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var commands = sync.OnceValue(knowledge.AgentCommands)

var installers = sync.OnceValue(func() []string {
	return knowledge.OfAgents(func(agent knowledge.Agent) []string { return agent.Installers })
})

// Marks implements analyzers.Lookout.
func (Lookout) Marks() (marks []has.Word) {
	all := slices.Concat(knowledge.AgentSigns.Flags, knowledge.AgentSigns.SDKs, knowledge.AgentSigns.SDKTypes, installers(), knowledge.AgentSigns.Settings,
		knowledge.AgentSigns.Keys, knowledge.AgentSigns.Names, []string{`"Bash(`, "bypassPermissions", "danger-full-access"})
	for _, agent := range knowledge.Agents {
		all = append(all, agent.Environment.Prefixes...)
		for _, home := range agent.Homes {
			// Else ".roo" is in every "tree.root".
			marks = append(marks, has.Word{Text: home, Starts: true, Ends: true})
		}
	}
	for name, command := range commands() {
		if !command.IsShared || len(name) > has.ShortestWord {
			all = append(all, name)
			continue
		}
		// A name as short as "pi" is everywhere, so it is looked for with what follows it.
		all = append(all, name+`",`, name+`',`)
		for _, argument := range command.Starts {
			all = append(all, name+" "+argument)
		}
	}
	for _, mark := range all {
		// A run of dashes is common, and a flag's name is not.
		marks = append(marks, has.Word{Text: strings.TrimLeft(mark, "-"), Starts: true})
	}
	return slices.DeleteFunc(marks, func(mark has.Word) bool { return len(mark.Text) < has.ShortestWord })
}

var marks = sync.OnceValue(func() *has.WordSet { return has.NewWordSet(Lookout{}.Marks()) })

// marksIn returns the offset of each mark that starts a word, or a hump of one in camel case.
func marksIn(text string) (offsets []int) {
	for start := range has.Words(marks(), text) {
		offsets = append(offsets, start)
	}
	slices.Sort(offsets)
	return offsets
}

func mentionsAny(text string) bool {
	for range has.Words(marks(), text) {
		return true
	}
	return false
}

// The groups of marks that need something before them to be a name.
const (
	asPath = 1 << iota
	asString
)

var names = sync.OnceValue(func() *has.WordSet {
	all := Lookout{}.Marks()
	for i, mark := range all {
		switch all[i].Ends = isLetter(mark.Text[len(mark.Text)-1]); {
		case mark.Text[0] == '.':
			all[i].Groups = asPath
		case strings.HasSuffix(mark.Text, ","):
			all[i].Groups = asString
		}
	}
	return has.NewWordSet(all)
})

// NamesAgent is MentionsAgent for source code, in which `token.Continue` and `OpenCoded` name none.
func NamesAgent(text string) bool {
	for start, group := range has.Words(names(), text) {
		before := text[max(start-1, 0):start]
		if group == 0 || group == asPath && strings.ContainsAny(before, "\"'`/\\ ") || group == asString && strings.ContainsAny(before, `"'/`) {
			return true
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isWordByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || strings.IndexByte("_-./@~", c) >= 0
}
