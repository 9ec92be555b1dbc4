package unread

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var words = strings.Fields

func set(list string) map[string]bool {
	members := map[string]bool{}
	for _, member := range words(list) {
		members[member] = true
	}
	return members
}

var (
	// inertExtensions are those of prose, data, markup, generated files and binaries.
	inertExtensions = set(`.md .qmd .rmd .mdoc .typ .wiki .textile .mdx .mdc .markdown .rst .adoc .asciidoc .txt .text .org .tex .rtf .pod .man .1 .5 .7 .8 .prompt .mmd .puml .feature .po .pot .strings
		.csv .tsv .jsonl .ndjson .log .out .snap .golden .txtar .cast .tape .har .sarif .patch .diff .sql .graphql .proto .xsd .lock .sum .mod .map .pyi .tfstate
		.html .htm .css .scss .sass .less .svg .pem .crt .bak .orig .h .s
		.png .jpg .jpeg .gif .webp .ico .pdf .woff .woff2 .ttf .otf .mp3 .mp4 .wav .zip .gz .tgz .xz .zst .jar .class .pyc .o .a .so .dll .exe .wasm .db .sqlite`)
	inertNames = set(`readme install hacking contributing usage faq license licence copying notice changelog changes history news authors contributors codeowners owners todo notes
		commit_editmsg merge_msg fetch_head packed-refs .gitattributes .cursorrules .windsurfrules .clinerules .goosehints`)
	templateSuffixes = words(".tmpl .tpl .template .j2 .jinja .jinja2 .gotmpl .tftpl .erb .ejs .hbs .mustache .liquid .envsubst .in")
	exampleSuffixes  = words(".example .sample .dist")
	// chezmoi spells a file's attributes in its name.
	chezmoiPrefixes = strings.NewReplacer("/private_", "/", "/readonly_", "/", "/executable_", "/", "/exact_", "/", "/create_", "/", "/modify_", "/")
	dotPrefixes     = strings.NewReplacer("/dot_", "/.", "/dot-", "/.")
)

// isInert reports whether a file's path shows that it runs nothing and configures nothing.
func isInert(name string) bool {
	base := strings.ToLower(path.Base(withoutTemplateSuffix(name)))
	return inertExtensions[path.Ext(base)] && !has.AnyPrefix(base, "cron", "cmakelists") || inertNames[base] && isCapitals(name, base) || isTranslation(name) || knowledge.IsDependency(name) ||
		has.AnySuffix(base, "ignore", "-lock.json", "-lock.yaml", ".min.js", ".d.ts", ".pb.go") || strings.Contains(name, "/ISSUE_TEMPLATE/")
}

// isCapitals tells the page INSTALL from the script install.
func isCapitals(name, base string) bool {
	return base != "install" || strings.HasSuffix(name, "INSTALL")
}

func isTranslation(name string) bool {
	return path.Ext(name) == ".json" && has.Any("/"+name, "/locales/", "/locale/", "/i18n/", "/translations/")
}

func withoutTemplateSuffix(name string) string {
	if extension := path.Ext(name); slices.Contains(templateSuffixes, extension) || slices.Contains(exampleSuffixes, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

func isExample(name string) bool { return has.AnySuffix(name, exampleSuffixes...) }

// installedName returns the path, from "/", that a template or a dotfile manager's source ends up at.
func installedName(name string) string {
	name = "/" + withoutTemplateSuffix(analyzers.Fold(name))
	if !has.Any(name, "dot_", "dot-", "private_") {
		return name
	}
	return dotPrefixes.Replace(chezmoiPrefixes.Replace(chezmoiPrefixes.Replace(name)))
}

// settingsByName finds the settings that a path gives away.
func settingsByName(name, text string) (analyzers.Sign, bool) {
	if isUnreadSettings(name, text) {
		return analyzers.Sign{Reason: flaw.UnreadConfiguration}, true
	}
	installed := installedName(name)
	isSettings := installed != "/"+analyzers.Fold(name) && slices.ContainsFunc(knowledge.AgentSigns.Settings, func(end string) bool { return strings.HasSuffix(installed, "/"+end) })
	return analyzers.Sign{Reason: flaw.UnreadSettings}, isSettings && !isBlank(text)
}

func isUnreadSettings(name, text string) bool {
	return knowledge.IsUnreadAgentSettings(installedName(name)) && !isBlank(text)
}

func isBlank(text string) bool { return strings.Trim(text, "{} \t\n") == "" }

func isWorkflowSource(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md") && strings.HasSuffix("/"+analyzers.Fold(path.Dir(name)), "/.github/workflows")
}

// workflowSource tells a GitHub agentic workflow from a page of notes by the trigger in its front matter.
func workflowSource(text string) (analyzers.Sign, bool) {
	opener := strings.Index(text, "---")
	if opener < 0 || strings.TrimSpace(text[:opener]) != "" {
		return analyzers.Sign{}, false
	}
	frontMatter := text[:endOf(text, opener, "\n---")]
	trigger := max(strings.Index(frontMatter, "\non:"), strings.Index(frontMatter, "\n\"on\":"))
	return analyzers.Sign{Offset: trigger + 1, Reason: flaw.UnreadAgenticWorkflow}, trigger >= 0
}
