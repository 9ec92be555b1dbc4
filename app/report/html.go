package report

import (
	"crypto/sha256"
	_ "embed" // for the page's template, style and script
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

var (
	//go:embed html/page.html
	pageTemplate string
	//go:embed html/style.css
	pageStyle string
	//go:embed html/filter.js
	pageScript string
)

// parsedPage passes text from a target through plain or spans, and the template then escapes it.
var parsedPage = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"plain":      func(value any) string { return Plain(fmt.Sprint(value)) },
		"spans":      spansOf,
		"counted":    counted,
		"acceptance": acceptance,
		"stages":     stagesOf,
		"join":       func(items []string) string { return Plain(strings.Join(items, ", ")) },
		"style":      func() template.CSS { return template.CSS(pageStyle) },
		"script":     func() template.JS { return template.JS(pageScript) },
		"policy":     contentPolicy,
	}).Parse(pageTemplate))
})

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
	return parsedPage().Execute(out, newPageView(result, options))
}
