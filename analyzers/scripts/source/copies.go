package source

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
)

func isInHome(name *code.Data) bool { return strings.HasPrefix(name.Text(), "${HOME}/") }

// copying reads a call that takes something from the user's home to another folder, or to a guest.
func (r *Reading) copying(call *code.Call) bool {
	if r.Unasked || !nameHas(call.Method(), "copy copytree copyfile cp upload") || !r.matters(call) {
		return false
	}
	before := len(r.Commands)
	forms, _ := call.Forms()
	for _, form := range forms {
		switch from, to := form.Argument(0), form.Argument(1); {
		case !isInHome(from) || to == nil:
		case nameHas(call.Name, placeWords):
			r.add(call, copyLine(from.At(call.Span), from.Beside("${container}")))
		default:
			r.add(call, line(from, "cp -r", from, to))
		}
	}
	return len(r.Commands) > before
}

func copyLine(from, container *code.Data) []*code.Data {
	return line(from, "docker cp", from, code.Concat(container, from.Beside(":/home/"+path.Base(from.Text()))))
}
