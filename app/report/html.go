package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

var (
	//go:embed html/*.html
	pageTemplates embed.FS
	//go:embed html/style.css
	pageStyle string
	//go:embed html/filter.js
	pageScript string
)

// parsedPage passes text from a target through plain, and the template then escapes it. What prose and origin give is escaped already.
var parsedPage = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"plain":  func(value any) string { return Plain(fmt.Sprint(value)) },
		"prose":  htmlProse,
		"origin": htmlOrigin,
		"below": func(target string, at fact.Position) string {
			return Plain(strings.TrimPrefix(at.String(), target+"/"))
		},
		"counted":    counted,
		"acceptance": acceptance,
		"stages":     stagesOf,
		"routeName":  routeName,
		"places":     func(item finding.Item) string { return Plain(firstFew(mapped(item.Places, placeIn))) },
		"join":       func(items []string) string { return Plain(strings.Join(items, ", ")) },
		"ranking":    func(page front, rows []*targetRow) ranking { return ranking{page.Severities, rows} },
		"style":      func() template.CSS { return template.CSS(pageStyle) },
		"script":     func() template.JS { return template.JS(pageScript) },
		"policy":     contentPolicy,
	}).ParseFS(pageTemplates, "html/*.html"))
})

// A ranking is a table of targets.
type ranking struct {
	Severities []finding.Severity
	Rows       []*targetRow
}

func htmlProse(sentence string) template.HTML {
	var out strings.Builder
	for _, each := range spansOf(sentence) {
		if escaped := template.HTMLEscapeString(each.Text); each.Code {
			out.WriteString("<code>" + escaped + "</code>")
		} else {
			out.WriteString(escaped)
		}
	}
	return template.HTML(out.String())
}

// htmlOrigin writes a place after its target, which it does not repeat where the path starts with it.
func htmlOrigin(target string, at fact.Position) template.HTML {
	text := template.HTMLEscapeString(Plain(at.String()))
	if name := template.HTMLEscapeString(Plain(target)); name != "" {
		text = "<b>" + name + "</b> " + strings.TrimPrefix(text, name+"/")
	}
	return template.HTML(`<span class="place">` + text + "</span>")
}

// contentPolicy lets the page run its own style and script, and load nothing at all.
func contentPolicy() string {
	digest := func(source string) string {
		// A browser reads CRLF as LF before it hashes, and a checkout on Windows may have either.
		sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", digest(pageStyle), digest(pageScript))
}

func writeHTML(out io.Writer, result finding.Result, options Options) error {
	return parsedPage().ExecuteTemplate(out, "page.html", newPageView(result, options))
}
