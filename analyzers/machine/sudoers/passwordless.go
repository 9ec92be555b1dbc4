package sudoers

import (
	"iter"
	"slices"
	"strings"
)

// Passwordless yields the offset of the tag in each rule that allows any
// command without a password. It is for text that only holds rules, such as a script of sed.
func Passwordless(text string) iter.Seq[int] {
	const tag = "NOPASSWD"
	return func(yield func(int) bool) {
		offset := 0
		for line := range strings.Lines(text) {
			rule, _, _ := strings.Cut(line, "#")
			before, commands, _ := strings.Cut(rule, tag)
			entries := strings.FieldsFunc(commands, func(r rune) bool { return r == ':' || r == ',' })
			if slices.ContainsFunc(entries, startsWithAll) && !yield(offset+len(before)) {
				return
			}
			offset += len(line)
		}
	}
}

func startsWithAll(entry string) bool {
	rest, isAll := strings.CutPrefix(strings.TrimSpace(entry), "ALL")
	// An alias such as ALL_TOOLS only starts alike.
	return isAll && strings.IndexAny(rest, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != 0
}
