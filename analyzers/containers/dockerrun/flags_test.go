package dockerrun

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/argv"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

var parseCases = map[string]string{
	"-it --rm img --privileged":         "[interactive=true tty=true rm=true] [] [img --privileged]",
	"-eA -e=B -itv /a:/b img":           "[env=A env=B interactive=true tty=true volume=/a:/b] [] [img]",
	"--name --privileged img":           "[name=--privileged] [] [img]",
	"--privileged=false -- img":         "[privileged=false] [] [img]",
	"--novel x --rm img":                "[rm=true] [--novel] [img]",
	"--novel img sh":                    "[] [--novel] [img sh]",
	"${EXTRA_ARGS} img":                 "[] [${EXTRA_ARGS}] [img]",
	"${X} --privileged ${IMAGE} --help": "[privileged=true] [${X}] [${IMAGE} --help]",
	"${X} claude":                       "[] [] [${X} claude]",
	"${REGISTRY}/tools --privileged":    "[] [] [${REGISTRY}/tools --privileged]",
	"--rm ${@}":                         "[rm=true] [${@}] []",
	"-v":                                "[] [] []",
}

func parseText(text string) (commandLine, []shell.Word) {
	var words []shell.Word
	for field := range strings.SplitSeq(text, " ") {
		words = append(words, shell.Word{Text: field})
	}
	return parse(argv.Grammar{Flags: runFlags}, words, precedesImage), words
}

func TestParse(t *testing.T) {
	for text, want := range parseCases {
		line, _ := parseText(text)
		var flags []string
		for _, given := range line.flags {
			flags = append(flags, given.name+"="+given.value)
		}
		if got := fmt.Sprint(flags, shell.Texts(line.unread), shell.Texts(line.operands)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestEveryOptionOfTheEnginesIsKnown(t *testing.T) {
	tables := map[string]argv.Flags{"": globalFlags, "run": runFlags, "create": runFlags, "network create": networkFlags, "network connect": networkFlags}
	for _, program := range []string{"docker", "podman"} {
		for subcommand, flags := range tables {
			t.Run(program+" "+subcommand, func(t *testing.T) {
				listed := testtool.HelpFlags(t, program, strings.Fields(subcommand)...)
				for spelling, values := range listed {
					if _, arity, isKnown := flags.Lookup(spelling); !isKnown || int(arity) != values {
						t.Errorf("%s takes %d values; known: %t, with %d", spelling, values, isKnown, arity)
					}
				}
				t.Logf("%d spellings", len(listed))
			})
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range parseCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, words := parseText(text)
		if last := words[len(words)-len(line.operands):]; !slices.Equal(shell.Texts(line.operands), shell.Texts(last)) {
			t.Errorf("the operands of %q are not its last words", text)
		}
	})
}
