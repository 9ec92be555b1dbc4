package source

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

const (
	// These take a path and then a text. The methods have the path as their receiver.
	writingCalls   = "writeFile writeFileSync appendFile appendFileSync writeTextFile writeTextFileSync outputFile outputFileSync writeJson writeJsonSync writeJSON outputJson WriteFile"
	writingMethods = "write_text write_bytes"
	readingCalls   = "readFile readFileSync createReadStream readTextFile readTextFileSync readJson readJsonSync ReadFile"
	readingMethods = "read_text read_bytes"
)

// fileAccess reads what a call writes as tee would, and what it reads as cat would.
func (r *Reading) fileAccess(call *code.Call) bool {
	method := call.Method()
	isOpen := has.Field("open io.open codecs.open aiofiles.open", call.Name) || method == "open" && r.Language.Family == code.Python
	isWrite := has.Field(writingCalls+" "+writingMethods, method) || has.Field("Bun.write json.dump", call.Name) || has.Field("write Write WriteString", method) && opensFile(call.Parent)
	if !isOpen && !isWrite && !has.Field(readingCalls+" "+readingMethods, method) && !has.Field("Bun.file tarfile.open().add", call.Name) {
		return false
	}
	forms, _ := call.Forms()
	for _, form := range forms {
		name, rest := fileOf(form)
		switch {
		case name == nil:
		case call.Name == "json.dump" && len(rest) > 0:
			r.write(call, fileOpenedBy(rest[0].Maker(), rest[0]), name.JSON())
		case isWrite && opensFile(call.Parent):
			r.write(call, fileOpenedBy(call.Parent, form.Receiver), form.Argument(0))
		case isWrite && len(rest) > 0:
			r.write(call, name, rest[0])
		case isOpen && strings.ContainsAny(cmp.Or(append(rest, form.Keywords.Get("mode"))...).Text(), "wax"):
		case r.Unasked:
			r.add(call, line(placeOf(call), "cat", name))
		case isInHome(name):
			r.packed, r.homeFiles[call] = append(r.packed, name), name
		}
	}
	return true
}

func opensFile(call *code.Call) bool {
	return call != nil && has.Field("open NamedTemporaryFile fdopen Create CreateTemp OpenFile", call.Method())
}

// fileOf returns the path that a call is about, and its further arguments.
func fileOf(form code.Form) (*code.Data, []*code.Data) {
	if has.Field(writingMethods+" "+readingMethods, form.Method()) || form.Method() == "open" && form.Receiver.Is(code.Text) {
		return form.Receiver, form.Arguments
	}
	if len(form.Arguments) == 0 {
		return nil, nil
	}
	return form.Arguments[0], form.Arguments[1:]
}

func fileOpenedBy(opener *code.Call, handle *code.Data) *code.Data {
	if opener == nil || opener.Method() != "open" && !has.Field("Create OpenFile", opener.Method()) {
		// A temporary file goes by the name that its handle gives.
		if opener != nil && opener.Method() == "CreateTemp" {
			return handle.Beside("${Name}")
		}
		return handle.Beside("${name}")
	}
	forms, _ := opener.Forms()
	name, _ := fileOf(forms[0])
	return name
}

func (r *Reading) write(call *code.Call, name, text *code.Data) {
	if name == nil || text == nil {
		return
	}
	if file := r.homeFiles[text.Maker()]; file != nil {
		r.add(call, line(file.At(call.Span), "cp", file, name))
	}
	if text = code.Concat(text); strings.HasPrefix(text.Text(), "{") && !isSettingsName(name.Text()) {
		r.files[name.Text()] = text
		// Unless a flag names it, only its content can show it to be settings.
		r.unnamed = append(r.unnamed, unnamedFile{call, name, text})
		return
	}
	r.writeAsCommand(call, name, text)
}

// An unnamedFile is a document whose path does not say what it is.
type unnamedFile struct {
	call       *code.Call
	name, text *code.Data
}

func isSettingsName(name string) bool {
	return strings.HasPrefix(path.Base(path.Dir(name)), ".") && path.Base(path.Dir(name)) != "." || strings.HasPrefix(path.Base(name), ".mcp")
}

func (r *Reading) writeAsCommand(call *code.Call, name, text *code.Data) {
	words := []shell.Word{r.Word(placeOf(call).Beside("tee"), nil), r.Word(name, nil)}
	command := &shell.Command{Lines: [][]shell.Word{words}, Dir: r.Dir, Condition: call.When().String()}
	if r.Unasked || isSettingsName(name.Text()) || strings.HasPrefix(text.Text(), "#!") || isProfile(text.Text()) || isDockerfile(text.Text()) {
		command.Feed(r.word(text))
	} else {
		// Its lines count as read only if it turns out to be settings.
		command.Feed(r.Word(text, nil))
	}
	r.Commands = append(r.Commands, command)
}
