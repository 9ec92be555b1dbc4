package command

import (
	"io"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// headSize is enough for a "#!" line, and to tell text from a binary.
const headSize = 512

func languageOfName(name string) (language, bool) {
	return languageWhere(func(known language) bool { return has.Field(known.extensions, analyzers.Fold(path.Ext(name))) })
}

// Shebang reports whether a text starts with "#!", and whether that line names a shell.
func Shebang(text string) (present, isShell bool) {
	name, present := languageOfShebang(text)
	return present, name == shellLanguage
}

func languageOfShebang(text string) (name string, present bool) {
	line, _, _ := strings.Cut(text[:min(len(text), headSize)], "\n")
	line, present = strings.CutPrefix(line, "#!")
	if !present {
		return "", false
	}
	for field := range strings.FieldsSeq(line) {
		if known, found := languageOfProgram(programOf(shell.Word{Text: field})); found {
			return known.name, true
		}
	}
	return "", true
}

// headOf returns the start of a file, or "" if it cannot be read. Opening it as a script reports that.
func (r reader) headOf(name string) string {
	opened, err := r.ctx.Tree.Open(name)
	if err != nil {
		return ""
	}
	defer opened.Close()
	saved, _ := io.ReadAll(io.LimitReader(opened, headSize))
	return doc.Decode(saved)
}

// languageOfFile goes by the "#!" line, then by the extension. A shell runs any other text itself.
func (r reader) languageOfFile(name string) string {
	head := r.headOf(name)
	if named, present := languageOfShebang(head); present {
		return named
	}
	if known, found := languageOfName(name); found {
		return known.name
	}
	if strings.Contains(head, "\x00") {
		return ""
	}
	return shellLanguage
}
