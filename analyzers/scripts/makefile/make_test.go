package makefile

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// Each of these leaves nothing to the environment, so that what would run is certain.
var certainMakefiles = []string{
	"A = x\nA += y\nall:\n\t@p $(A) ${A} $$z",
	"A = $(B)\nB = late\nall: ; p $(A)",
	"B = early\nA := $(B)\nB = late\nall: ; p $(A)",
	"B = early\nA ::= $(B)\nB = late\nall: ; p $(A)",
	"B = early\nA := a\nA += $(B)\nB = late\nall: ; p $(A)",
	"A = one\nA ?= two\nall: ; p $A",
	"override A = one\nA = two\nall: ; p $(A)",
	"A = one \\\n  two # note\nall: ; p $(A)",
	"A = one\\#two\nall: ; p $(A)",
	"N = A\nA = x\nall: ; p $($(N))",
	"define F\np $(1) $(2)\nendef\nall: ; $(call F,a,b)",
	"all: A = own\nall: ; p $(A)",
	"all: first\n\t-+p\nfirst:\n\tq",
	"A = a b\nall: ; p $(addprefix -v ,$(A))",
	"A = a b\nall: ; p $(foreach x,$(A),-e $(x))",
	"A = a\nall: ; p $(if $(A),yes,no) $(strip  b  )",
	".RECIPEPREFIX = >\nall:\n>p x",
	".DEFAULT_GOAL := last\nfirst: ; p\nlast: ; q",
	".PHONY: all\nall:: ; p\nall:: ; q",
}

func TestRecipesAreThoseThatMakeWouldRun(t *testing.T) {
	program := testtool.Need(t, "make")
	words := func(lines []string) []string {
		for i, line := range lines {
			lines[i] = strings.Join(strings.Fields(line), " ")
		}
		return slices.Sorted(slices.Values(lines))
	}
	for _, text := range certainMakefiles {
		ask := exec.CommandContext(t.Context(), program, "--dry-run", "--file=-", "SHELL=true")
		ask.Dir, ask.Env, ask.Stdin = t.TempDir(), []string{"PATH=/usr/bin:/bin"}, strings.NewReader(text)
		printed, err := ask.Output()
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if ours, theirs := words(shell.Texts(read(text).Recipes(nil))), words(slices.Collect(strings.Lines(string(printed)))); !slices.Equal(ours, theirs) {
			t.Errorf("%q\n ours   %q\n theirs %q", text, ours, theirs)
		}
	}
}
