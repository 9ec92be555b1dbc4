package analyzers

import (
	"io/fs"
	"strings"
	"sync"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// switches is what a target's code and settings say of each name, spelt without case or separators.
type switches struct {
	once sync.Once
	// isBoolean holds the names that are declared so, and isGiven those that may get a value other than false.
	isBoolean, isGiven map[string]bool
}

// IsOffUnlessAsked reports whether the target declares a boolean field and nowhere gives it a value,
// so that only a caller or a user's settings can turn it on. It is false in a repository too large to search, and in any other target.
func (c *Context) IsOffUnlessAsked(field string) bool {
	known := &c.switches
	known.once.Do(func() {
		known.isBoolean, known.isGiven = map[string]bool{}, map[string]bool{}
		if c.Place != Repository || known.search(c.Tree, budget.New(c.Interrupt())) != nil {
			known.isBoolean = nil
		}
	})
	return known.isBoolean[switchKey(field)] && !known.isGiven[switchKey(field)]
}

func (s *switches) search(tree fs.FS, allowance *budget.Budget) error {
	const entryCost = 200
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !allowance.Spend(entryCost):
			return fs.ErrInvalid
		case entry.IsDir() && has.Field(".git node_modules vendor .venv", entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || knowledge.IsTest(name) || knowledge.IsForTrying(name) || strings.Contains(entry.Name(), "-lock.") ||
			!has.AnySuffix(name, ".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".vue", ".svelte", ".go", ".json", ".yaml", ".yml", ".toml"):
			return nil
		}
		file, err := ReadFile(tree, name)
		if err == nil && allowance.Spend(len(file.Text)) {
			for line := range strings.Lines(file.Text) {
				s.note(strings.TrimSpace(line))
			}
		}
		if allowance.Exhausted() {
			return fs.ErrInvalid
		}
		return err
	})
}

func (s *switches) note(line string) {
	const longestType = 24
	isApart := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	mayTurnOn, isTest := has.Any(line, "true", "True", "== false", "not False"), has.AnyPrefix(line, "if ", "elif ") && strings.HasSuffix(line, ":")
	for rest := strings.TrimLeftFunc(line, isApart); rest != ""; rest = strings.TrimLeftFunc(rest, isApart) {
		end := strings.IndexFunc(rest, isApart)
		if end < 0 {
			end = len(rest)
		}
		name, isNegated := strings.CutPrefix(rest[:end], "--no-")
		rest = rest[end:]
		after := strings.TrimLeft(rest, `"']? `+"\t")
		given := strings.TrimLeft(after, ":= ")
		switch {
		case mayTurnOn || isNegated:
			s.isGiven[switchKey(name)] = true
		case strings.HasPrefix(given, "bool") && (!strings.ContainsAny(given[:min(len(given), longestType)], "=(") || strings.HasSuffix(given, "= False")):
			s.isBoolean[switchKey(name)] = true
		case given != after && !isTest && !has.AnyPrefix(given, "false", "False"):
			s.isGiven[switchKey(name)] = true
		}
	}
}

func switchKey(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}
