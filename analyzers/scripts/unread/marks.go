package unread

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var commands = sync.OnceValue(knowledge.AgentCommands)

var installers = sync.OnceValue(func() []string {
	return knowledge.OfAgents(func(agent knowledge.Agent) []string { return agent.Installers })
})

// A markIndex finds many words, in either case, in one pass. Nearly every
// position is dismissed by one look at a table of the words' first four bytes.
type markIndex struct {
	mayStart [1 << 16]bool
	byStart  map[uint32][]string
}

const startSize = 4

var marks = sync.OnceValue(func() *markIndex {
	all := slices.Concat(knowledge.AgentSigns.Flags, knowledge.AgentSigns.SDKs, knowledge.AgentSigns.SDKTypes, installers(), knowledge.AgentSigns.Settings,
		knowledge.AgentSigns.Keys, knowledge.AgentSigns.Names, []string{`"Bash(`})
	for _, agent := range knowledge.Agents {
		all = slices.Concat(all, agent.Environment.Prefixes, agent.Homes)
	}
	for name, command := range commands() {
		if !command.IsShared || len(name) > startSize {
			all = append(all, name)
			continue
		}
		// A name as short as "pi" is everywhere, so it is looked for with what follows it.
		all = append(all, name+`",`, name+`',`)
		for _, argument := range command.Starts {
			all = append(all, name+" "+argument)
		}
	}
	index := &markIndex{byStart: map[uint32][]string{}}
	for _, mark := range all {
		// A run of dashes is common, and a flag's name is not.
		if mark = strings.TrimLeft(mark, "-"); len(mark) >= startSize {
			start := foldedStart(mark)
			index.mayStart[slot(start)], index.byStart[start] = true, append(index.byStart[start], mark)
		}
	}
	return index
})

func foldedStart(text string) uint32 {
	const lowerCase = 0x20202020
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24 | lowerCase
}

func slot(start uint32) uint16 { return uint16(start * 0x9E3779B1 >> 16) }

// in yields the offset of each mark that starts a word, or a hump of one in camel case.
func (index *markIndex) in(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := index.next(text, 0); i >= 0; i = index.next(text, i+1) {
			if i > 0 && isLetter(text[i-1]) && text[i] >= 'a' {
				continue
			}
			startsHere := func(mark string) bool { return strings.EqualFold(text[i:min(i+len(mark), len(text))], mark) }
			if slices.ContainsFunc(index.byStart[foldedStart(text[i:])], startsHere) && !yield(i) {
				return
			}
		}
	}
}

func (index *markIndex) next(text string, from int) int {
	for i := from; i+startSize <= len(text); i++ {
		if index.mayStart[slot(foldedStart(text[i:i+startSize]))] {
			return i
		}
	}
	return -1
}

func mentionsAny(text string) bool {
	for range marks().in(text) {
		return true
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isWordByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || strings.IndexByte("_-./@~", c) >= 0
}
