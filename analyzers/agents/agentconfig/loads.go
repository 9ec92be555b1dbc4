package agentconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Loads is a flag that gives settings of a format, as JSON or as a file. A file at a usual path is judged by itself.
func Loads(format fact.Format) Flag {
	return Flag{Arity: argv.OneValue, Read: func(layer Layer, option Option) {
		written := strings.TrimSpace(option.Value())
		if strings.HasPrefix(written, "{") {
			layer.Ctx.Embed(format, layer.Subject, layer.Ctx.Sources.Text(written, option.At))
			return
		}
		place := layer.Path(written)
		if name, inside := place.InCheckout(); written == "" || inside && layer.Ctx.Exists(name) && len(layer.Ctx.Sources.Recognise(name)) > 0 {
			return
		}
		if file := layer.Files().Follow(place, format, option.Origin); file != nil {
			layer.Ctx.Embed(format, layer.Subject, file.Source)
		}
	}}
}

// ApprovesAll reads a subcommand or flag whose mode of running has no prompts.
func ApprovesAll(layer Layer, mode Option) {
	layer.Guard(fact.Approvals, false, Implied(mode.WithFix(remedy.UseClosedContainer)))
}
