package knowledge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An SDK is a library that starts an agent, with options that it hands on as flags.
type SDK struct {
	// Calls are the functions and methods, of the modules in Signs.SDKs, that take the options.
	Calls []string
	// Command is what it runs.
	Command string
	Options []SDKOption
	// OtherOptions have no bearing on containment, but show an object to be the SDK's options.
	OtherOptions []string
	// Spellings are pairs: a flag as a fix words it, and the option that does the same.
	Spellings []string
}

// An SDKOption is one that bears on containment. Its names match in any case, with or without underscores.
type SDKOption struct {
	Names []string
	Flag  string
	Form  OptionForm
	// Key goes before each value, or around a document.
	Key string
	// Decides marks one of which a value that is not known must be named.
	Decides bool
	// KeepsEmpty marks one whose empty list means something.
	KeepsEmpty bool
}

// OptionForm is how an SDK hands an option on.
type OptionForm uint8

// The forms.
const (
	AsValues      OptionForm = iota // the flag before each value
	AsSwitch                        // the flag alone, if it is true
	AsDocument                      // the flag before JSON, or before the name of a file
	AsFlags                         // a flag for each member
	AsOverrides                     // the flag before "key=value" for each member
	AsEnvironment                   // a variable for each member
	AsApprover                      // the flag alone, if it is a function that approves everything
)

// Sandboxes are the programs that start a container or a sandbox.
const Sandboxes = "docker podman nerdctl bwrap sandbox-exec firejail systemd-run limactl sbx srt"

// WordsOf splits a name at its humps and at what is no letter, in lower case.
func WordsOf(name string) []string {
	var words []string
	start := 0
	for i := range len(name) + 1 {
		isBreak := i == len(name) || name[i] > unicode.MaxASCII || !unicode.IsLetter(rune(name[i]))
		if i > start && (isBreak || unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i-1]))) {
			words, start = append(words, strings.ToLower(name[start:i])), i
		}
		if isBreak {
			start = i + 1
		}
	}
	return words
}

// AgentNamedIn returns the program of an agent that a name mentions.
func AgentNamedIn(name string) (program string, found bool) {
	words := WordsOf(name)
	for i, word := range words {
		next := strings.Join(words[i+1:min(i+2, len(words))], "")
		for _, program := range []string{word, word + next, word + "-" + next} {
			if _, isAgent := AgentOfProgram(program); isAgent {
				return program, true
			}
		}
	}
	return "", false
}

// programWords may stand beside a program's name in that of a variable or a function which gives its path.
const programWords = "path bin binary cmd command exe exec executable cli code agent get find resolve resolved locate located detect which default real full ensure args argv prefix base"

// WithoutProgramWords deletes the words that only say that a name is a program's.
func WithoutProgramWords(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return has.Field(programWords, word) })
}

// ProgramHeldBy returns the agent or sandbox that a name such as "claudePath" or "DOCKER_BIN" holds.
func ProgramHeldBy(name string) (program string, found bool) {
	words := WithoutProgramWords(WordsOf(name))
	if len(words) == 0 || !strings.Contains(programNames, words[0]) {
		return "", false
	}
	joined := strings.Join(words, "")
	for _, program := range []string{joined, strings.Join(words, "-"), joined + "-agent", joined + "-exec"} {
		if _, isAgent := AgentOfProgram(program); isAgent || has.Field(Sandboxes, program) && (program != "sandbox-exec" || strings.Contains(strings.ToLower(name), "exec")) {
			return program, true
		}
	}
	return "", false
}

// ProgramOfFlag returns the one agent that has a flag.
func ProgramOfFlag(flag string) (program string, found bool) {
	if !strings.HasPrefix(flag, "--") {
		return "", false
	}
	for _, agent := range Agents {
		if slices.Contains(agent.Signs.Flags, flag) && len(agent.Programs) > 0 {
			if found {
				return "", false
			}
			program, found = agent.Programs[0], true
		}
	}
	return program, found
}
