package command

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// helpLine matches an option's spellings, and after them the name of a value that it cannot do without.
var helpLine = regexp.MustCompile(`(?m)^ +(-[\w-]+(?:, +-[\w.-]+)?)(=| <| \[| [A-Z]+(?:  |$)| \w+\|)?`)

// valuedInHelp maps each option that a program lists to whether it takes a value.
func valuedInHelp(t *testing.T, program string) map[string]bool {
	t.Helper()
	arguments := []string{"--help"}
	if program == "curl" {
		arguments = append(arguments, "all")
	}
	ask := exec.CommandContext(t.Context(), testtool.Need(t, program), arguments...)
	ask.Env = []string{"LC_ALL=C"}
	help, _ := ask.CombinedOutput() // some end with a failure after their help
	valued := map[string]bool{}
	for _, match := range helpLine.FindAllStringSubmatch(string(help), -1) {
		for option := range strings.FieldsSeq(strings.ReplaceAll(match[1], ",", " ")) {
			valued[option] = valued[option] || match[2] != ""
		}
	}
	if len(valued) == 0 {
		t.Fatalf("no options in %s", help)
	}
	return valued
}

func TestWrappersTakeTheValuesThatTheProgramsDo(t *testing.T) {
	for program := range strings.FieldsSeq("sudo env time nice ionice stdbuf timeout xargs chroot taskset flock setpriv setsid") {
		t.Run(program, func(t *testing.T) {
			known := wrapperOf()[program]
			for option, isValued := range valuedInHelp(t, program) {
				// flock's value is the command itself, and sudo's two are optional.
				isSpecial := slices.Contains([]string{"flock -c", "flock --command", "sudo -h", "sudo --preserve-env"}, program+" "+option)
				if isValued != slices.Contains(set(known.valued), option) && !isSpecial {
					t.Errorf("%s takes a value: %v", option, isValued)
				}
			}
		})
	}
}

// A long option that we lack only adds an operand, and the operand with a scheme is taken for the address.
func TestClientsTakeTheValuesThatTheProgramsDo(t *testing.T) {
	for _, program := range []string{"curl", "wget"} {
		known, _ := clientOf(program)
		for option, isValued := range valuedInHelp(t, program) {
			if isKnown := slices.Contains(set(known.valued), option); isKnown != isValued && (isKnown || len(option) == 2) && option != "-h" {
				t.Errorf("%s %s takes a value: %v", program, option, isValued)
			}
		}
	}
}
