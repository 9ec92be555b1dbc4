package testtool

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// HelpFlags returns each spelling of each flag in a program's help, with the number of values that it shows.
// The program runs with an empty home and no environment.
func HelpFlags(tb testing.TB, program string, subcommand ...string) map[string]int {
	tb.Helper()
	command := exec.CommandContext(tb.Context(), Need(tb, program), append(subcommand, "--help")...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + tb.TempDir()}
	help, err := command.Output()
	if err != nil {
		tb.Fatalf("%s %v --help: %v", program, subcommand, err)
	}
	const deepestFlag = "        "
	flags := map[string]int{}
	for line := range strings.Lines(string(help)) {
		entry := strings.TrimSpace(line)
		if !strings.HasPrefix(entry, "-") || strings.HasPrefix(line, deepestFlag) {
			continue
		}
		entry, _, _ = strings.Cut(entry, "  ")
		var spellings []string
		values := 0
		for word := range strings.FieldsSeq(entry) {
			if startsSentence(word) {
				break
			}
			if word[0] == '-' {
				spellings = append(spellings, strings.TrimSuffix(word, ","))
			} else {
				values++
			}
		}
		for _, spelling := range spellings {
			flags[spelling] = values
		}
	}
	if len(flags) == 0 {
		tb.Fatalf("%s %v --help lists no flag", program, subcommand)
	}
	return flags
}

// startsSentence finds a description that a long list of values has pushed up to one space from them.
func startsSentence(word string) bool {
	return word[:1] != strings.ToLower(word[:1]) && word != strings.ToUpper(word)
}
