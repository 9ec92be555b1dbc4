package analyzers

import (
	"io/fs"
	"regexp"
	"slices"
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
	// isWhole is false in a repository too large to search, and in any other target.
	isWhole bool
	// isBoolean holds the names that are declared so, and isGiven those that may get a value other than false.
	isBoolean, isGiven map[string]bool
	// turnedOnBy holds, for a name, the others under whose test it is set.
	turnedOnBy map[string][]string
	// hasDefault holds the names that have a word as their default, and givenTo the names that get each word.
	hasDefault map[string]bool
	givenTo    map[string][]givenWord
}

func (c *Context) knownSwitches() *switches {
	known := &c.switches
	known.once.Do(func() {
		known.isBoolean, known.isGiven, known.turnedOnBy = map[string]bool{}, map[string]bool{}, map[string][]string{}
		known.hasDefault, known.givenTo = map[string]bool{}, map[string][]givenWord{}
		known.isWhole = c.Place == Repository && known.search(c.Tree, budget.New(c.Interrupt())) == nil
	})
	return known
}

// riskWords show a switch in a language that declares none.
var riskWords = strings.Fields("yolo dangerous skipperm bypass autoapprove fullauto privileged unsafe")

// IsOffUnlessAsked reports whether a name is that of a boolean which the target nowhere gives a value of its own,
// so that only a caller or a user's settings can turn it on.
func (c *Context) IsOffUnlessAsked(field string) bool {
	known, key := c.knownSwitches(), switchKey(field)
	return known.isWhole && known.isOff(key) && !slices.ContainsFunc(known.turnedOnBy[key], func(other string) bool {
		return !known.isOff(other) || len(known.turnedOnBy[other]) > 0
	})
}

func (s *switches) isOff(key string) bool {
	return (s.isBoolean[key] || has.Any(key, riskWords...)) && !s.isGiven[key]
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
			!has.AnySuffix(Fold(name), ".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".vue", ".svelte", ".go", ".json", ".yaml", ".yml", ".toml"):
			return nil
		}
		file, err := ReadFile(tree, name)
		if err == nil && allowance.Spend(len(file.Text)) {
			s.read(file.Text, strings.HasSuffix(name, ".go"))
		}
		if allowance.Exhausted() {
			return fs.ErrInvalid
		}
		return err
	})
}

func (s *switches) read(text string, isGo bool) {
	var around nesting
	for line := range strings.Lines(text) {
		if code := strings.TrimSpace(line); code != "" && !has.AnyPrefix(code, "//", "#", "* ", "/*") {
			around = around.with(line)
			s.note(withoutProse(code), around, isGo)
			if strings.HasPrefix(code, "return ") {
				s.noteGetter(code, around)
			}
		}
	}
}

// noteGetter takes for a boolean a property that is false where its settings are missing.
func (s *switches) noteGetter(line string, around nesting) {
	name, header := around.function()
	switch {
	case !has.Any(header, "(self) -> bool", "(): boolean"):
	case has.Any(harmlessTrue.Replace(line), "true", "True", "return not ", "return !"):
		s.isGiven[switchKey(name)] = true
	case has.Any(line, "else False", ", False)", "?? false"), has.Any(line, "false", "False") && has.AnyPrefix(around.opener(), "if not ", "if (!"):
		s.isBoolean[switchKey(name)] = true
	}
}

// harmlessTrue takes out each "true" that sets nothing.
var harmlessTrue = strings.NewReplacer("=== true", "", "== true", "", "== True", "", "is True", "", `== "true"`, "", "== 'true'", "", "store_true", "", "is_flag=True", "")

// withoutProse empties each string that has a space in it, such as a help text, unless it declares a flag that switches something off.
func withoutProse(line string) string {
	if !strings.Contains(line, `"`) {
		return line
	}
	parts := strings.Split(line, `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		if strings.Contains(parts[i], " ") && !strings.Contains(parts[i], "--no-") {
			parts[i] = ""
		}
	}
	return strings.Join(parts, `"`)
}

func (s *switches) note(line string, around nesting, isGo bool) {
	const longestType = 24
	isApart := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	mayTurnOn := has.Any(line, "true", "True") && has.Any(harmlessTrue.Replace(line), "true", "True") || has.Any(line, "== false", "not False")
	isTest := has.AnyPrefix(line, "if ", "elif ") && strings.HasSuffix(line, ":")
	for rest := strings.TrimLeftFunc(line, isApart); rest != ""; rest = strings.TrimLeftFunc(rest, isApart) {
		end := strings.IndexFunc(rest, isApart)
		if end < 0 {
			end = len(rest)
		}
		name, isNegated := strings.CutPrefix(rest[:end], "--no-")
		isMember := strings.HasSuffix(line[:len(line)-len(rest)], ".")
		rest = rest[end:]
		after := strings.TrimLeft(rest, `"']? `+"\t")
		given, key := strings.TrimLeft(after, ":= "), switchKey(name)
		s.noteWord(key, rest, around)
		switch {
		case isGo && strings.HasPrefix(rest, `":`), strings.HasPrefix(rest, "://"): // The key of a map is no field, nor is a scheme.
		case mayTurnOn && !isNegated:
			s.noteTurnedOn(key, line, around)
		case isNegated:
			s.isGiven[key] = true
		case strings.HasPrefix(given, "bool") && (!strings.ContainsAny(given[:min(len(given), longestType)], "=(") || strings.HasSuffix(given, "= False")),
			isGo && strings.HasPrefix(given, "*bool"):
			s.isBoolean[key] = true
		case given != after && !isTest && !strings.HasPrefix(after, "==") && !has.AnyPrefix(given, "false", "False") && !handsOn(given, key, isMember):
			s.isGiven[key] = true
		}
	}
}

// testOfName matches a line that opens a branch for one variable or field.
var testOfName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:if|elif) \(?\*?(?:[\w?]+\.)*(\w+)\)? ?[:{]$`) })

// noteTurnedOn passes over what sets a switch at the user's word: the branch for its flag, and a command that enables it.
func (s *switches) noteTurnedOn(key, line string, around nesting) {
	if s.isGiven[key] {
		return
	}
	function, _ := around.function()
	function = strings.ToLower(function)
	if waitsFor(around.opener(), key) || waitsFor(line, key) || strings.HasPrefix(function, "enable") && !strings.HasPrefix(function, "enabled") || strings.HasSuffix(function, "enable") {
		return
	}
	if match := testOfName().FindStringSubmatch(around.opener()); match != nil {
		s.turnedOnBy[key] = append(s.turnedOnBy[key], switchKey(match[1]))
	} else {
		s.isGiven[key] = true
	}
}

// longestValue bounds what is read of a line for each name in it.
const longestValue = 160

// handsOn reports whether a value is only what an option, a flag or a variable of the same name holds, or what a form stores in the settings.
func handsOn(value, key string, isMember bool) bool {
	value, _, _ = strings.Cut(value[:min(len(value), longestValue)], ", ")
	isStored := isMember && has.Any(strings.ToLower(value), "value", "answer", "select") || strings.Contains(value, "checked")
	return (isStored || strings.Contains(switchKey(value), key)) && !has.Any(strings.ReplaceAll(value, "!!", ""), "!", "not ", " ? ", " if ") &&
		(!has.Any(value, "||", "??", " or ") || has.Any(value, "false", "False"))
}

// waitsFor reports whether a line opens a branch that is taken only for an option or a flag of that name.
func waitsFor(line, key string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(line[:min(len(line), longestValue)], "} "), "else ")
	if !has.AnyPrefix(line, "if ", "elif ", "case ") {
		return false
	}
	test, _, _ := strings.Cut(line, " = ")
	if end := strings.LastIndexAny(test, "):{"); end >= 0 {
		test = test[:end]
	}
	return strings.Contains(switchKey(test), key) && !has.Any(test, "!", "not ", "undefined", "null", "None", "nil", "false", "False")
}

func switchKey(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}
