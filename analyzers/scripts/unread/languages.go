package unread

import (
	"path"
	"strings"
)

// A language is how source code writes comments and strings. There a command stands only in a string.
// Every other text, such as YAML, a unit file or a script for some shell, has none, and its commands stand bare.
type language struct {
	// names are extensions, file names and interpreters.
	names        string
	lineComments []string
	// blockComment and each of longStrings are an opener and its closer.
	blockComment [2]string
	longStrings  [][2]string
	// quotes open strings that end with their line.
	quotes     string
	hasHeredoc bool
}

var (
	slashes, hash = []string{"//"}, []string{"#"}
	stars         = [2]string{"/*", "*/"}
	tripleDouble  = [2]string{`"""`, `"""`}
	tripleSingle  = [2]string{"'''", "'''"}
	backticks     = [2]string{"`", "`"}
	doubleQuotes  = [2]string{`"`, `"`}
)

var languages = []language{
	{
		names:        ".js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .astro .go node deno bun tsx zx",
		lineComments: slashes, blockComment: stars, longStrings: [][2]string{backticks}, quotes: `"'`,
	},
	{
		names:        ".java .kt .kts .groovy .gradle .scala .sc .cs .csx .fs .fsx .swift .dart .c .cc .cpp .hpp .m .mm .zig .v .jenkinsfile jenkinsfile",
		lineComments: slashes, blockComment: stars, longStrings: [][2]string{tripleDouble, tripleSingle}, quotes: `"'`,
	},
	{names: ".rs", lineComments: slashes, blockComment: stars, longStrings: [][2]string{{`r#"`, `"#`}, {`'"`, `'`}, doubleQuotes}},
	{names: ".php php", lineComments: []string{"//", "#"}, blockComment: stars, longStrings: [][2]string{backticks}, quotes: `"'`, hasHeredoc: true},
	{
		names:        ".py .pyw .ex .exs .jl .r .nim .bzl .star tiltfile python uv elixir",
		lineComments: hash, longStrings: [][2]string{tripleDouble, tripleSingle}, quotes: `"'`,
	},
	{
		names:        ".rb .rake .cr .pl .pm vagrantfile rakefile brewfile ruby perl",
		lineComments: hash, blockComment: [2]string{"=begin", "=end"}, quotes: "\"'`", hasHeredoc: true,
		longStrings: [][2]string{{"%w[", "]"}, {"%W[", "]"}, {"%w(", ")"}, {"%x(", ")"}, {"%x{", "}"}},
	},
	{names: ".lua .hs .applescript lua", lineComments: []string{"--"}, blockComment: [2]string{"--[[", "]]"}, longStrings: [][2]string{{"[[", "]]"}}, quotes: `"'`},
	{names: ".el .clj .bb .lisp .scm .rkt bb", lineComments: []string{";"}, longStrings: [][2]string{doubleQuotes}},
}

var languageByName = func() map[string]*language {
	byName := map[string]*language{}
	for i := range languages {
		for _, name := range words(languages[i].names) {
			byName[name] = &languages[i]
		}
	}
	return byName
}()

// languageOf goes by the extension, the name and the "#!" line. It returns nil for what is not source code.
func languageOf(name, text string) *language {
	base := strings.ToLower(path.Base(withoutTemplateSuffix(name)))
	stem, _, _ := strings.Cut(base, ".")
	if known := languageByName[path.Ext(base)]; known != nil {
		return known
	}
	if strings.HasSuffix(stem, "file") {
		return languageByName[stem]
	}
	if line, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(line, "#!") {
		for field := range strings.FieldsSeq(line) {
			if known := languageByName[strings.TrimRight(path.Base(field), "0123456789.")]; known != nil {
				return known
			}
		}
	}
	return nil
}
