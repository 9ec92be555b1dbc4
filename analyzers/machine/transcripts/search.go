package transcripts

import (
	"errors"
	"io/fs"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

const (
	// maxInFlight bounds memory on a machine with many cores.
	maxInFlight = 16
	// maxSecrets bounds it on a file made of tokens.
	maxSecrets = 5000
	maxRelated = 5
)

// searched is what a search learned.
type searched struct {
	secrets, problems []fact.Fact
	infos             map[string]fs.FileInfo
}

// search reads files in order and searches their chunks on all cores. Results
// are tallied in the order read, so they do not depend on which core is faster.
func search(tree fs.FS, names []string) searched {
	pending := make(chan func() []*fact.Secret, min(2*runtime.GOMAXPROCS(0), maxInFlight))
	reading := ahead(func() searched {
		defer close(pending)
		return readAll(tree, names, func(next chunk) { pending <- ahead(next.secrets) })
	})
	// After a panic, the reader must still be able to finish.
	defer func() {
		for range pending {
		}
	}()
	found := tally{byDigest: map[string]*sighting{}}
	for result := range pending {
		for _, each := range result() {
			found.add(each)
		}
	}
	learned := reading()
	learned.secrets = found.facts()
	return learned
}

// ahead starts work on another core. Its result waits for it, and raises any panic again where the engine can report it.
func ahead[T any](work func() T) func() T {
	result := sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }()
		result()
	}()
	return result
}

func readAll(tree fs.FS, names []string, emit func(chunk)) searched {
	learned, buffer := searched{infos: map[string]fs.FileInfo{}}, make([]byte, chunkSize+2*margin)
	for _, name := range names {
		info, err := split(tree, name, buffer, emit)
		if learned.infos[name] = info; err != nil && !errors.Is(err, fs.ErrNotExist) {
			learned.problems = append(learned.problems, analyzers.ReadProblem(name, err))
		}
	}
	return learned
}

// secrets returns each secret of the chunk once, with its count.
func (c chunk) secrets() []*fact.Secret {
	var found []*fact.Secret
	byValue := map[string]*fact.Secret{}
	at, offset := c.at, c.from
	for _, match := range secret.Find(c.text) {
		if match.Start < c.from || match.Start >= c.to {
			continue
		}
		value := match.In(c.text)
		if byValue[value.Value] == nil {
			at, offset = advance(at, c.text[offset:match.Start]), match.Start
			// A clone lets go of the chunk.
			end := advance(at, c.text[match.Start:match.End])
			at.EndLine, at.EndColumn = end.Line, end.Column
			byValue[value.Value] = value.Fact(strings.Clone(match.Key(c.text)), fact.StatedAt(at))
			found = append(found, byValue[value.Value])
		}
		byValue[value.Value].Count++
	}
	return found
}

// A sighting is a secret where it was first seen, with the files that repeat it.
type sighting struct {
	*fact.Secret
	lastFile string
}

type tally struct {
	byDigest map[string]*sighting
	inOrder  []*sighting
	overflow *fact.Problem
}

func (t *tally) add(found *fact.Secret) {
	known := t.byDigest[found.Digest]
	switch {
	case known != nil:
		known.Count += found.Count
		if known.lastFile != found.At.Path {
			known.lastFile = found.At.Path
			if known.Files++; len(known.Via) < maxRelated {
				known.Via = append(known.Via, fact.Related{Position: found.At, Label: "also here"})
			}
		}
	case len(t.inOrder) < maxSecrets:
		found.Files = 1
		t.byDigest[found.Digest] = &sighting{Secret: found, lastFile: found.At.Path}
		t.inOrder = append(t.inOrder, t.byDigest[found.Digest])
	case t.overflow == nil:
		reason := flaw.TooManyTranscriptSecrets.With(strconv.Itoa(maxSecrets))
		t.overflow = &fact.Problem{Origin: found.WithFix(remedy.DeleteTranscripts), Kind: fact.TooLarge, Reason: reason}
	}
}

func (t *tally) facts() []fact.Fact {
	var facts []fact.Fact
	for _, each := range t.inOrder {
		each.Fix = remedy.RevokeAndDeleteRecords
		if each.Count == 1 {
			each.Count = 0
		}
		facts = append(facts, each.Secret)
	}
	if t.overflow != nil {
		facts = append(facts, t.overflow)
	}
	return facts
}
