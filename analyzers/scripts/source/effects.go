package source

import (
	"cmp"
	"path"
	"slices"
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
		case strings.HasPrefix(name.Text(), "${HOME}/"):
			r.packed = append(r.packed, name)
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
		return handle.Beside(map[bool]string{true: "${Name}", false: "${name}"}[opener != nil && opener.Method() == "CreateTemp"])
	}
	forms, _ := opener.Forms()
	name, _ := fileOf(forms[0])
	return name
}

func (r *Reading) write(call *code.Call, name, text *code.Data) {
	if name == nil || text == nil {
		return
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
	if r.Unasked || isSettingsName(name.Text()) || strings.HasPrefix(text.Text(), "#!") || isProfile(text.Text()) {
		command.Feed(r.word(text))
	} else {
		// Its lines count as read only if it turns out to be settings.
		command.Feed(r.Word(text, nil))
	}
	r.Commands = append(r.Commands, command)
}

// clients start the names of calls that go to the network.
var clients = strings.Fields("requests. httpx. urllib.request. urllib3. aiohttp. http.client. socket. fetch node-fetch undici. axios got ky https. http. net. WebSocket")

const requestMethods = "get post put patch delete head request stream urlopen urlretrieve Request fetch node-fetch axios got ky " +
	"HTTPConnection HTTPSConnection connect create_connection createConnection WebSocket"

// request reads a call that goes to the network as curl.
func (r *Reading) request(call *code.Call) bool {
	sends := has.Field("write end send sendall sendto", call.Method())
	if !r.Unasked || !has.AnyPrefix(call.Name, clients...) || !has.Field(requestMethods, call.Method()) && !sends {
		return false
	}
	forms, _ := call.Forms()
	var lines [][]*code.Data
	for _, form := range forms {
		address, rest := addressOf(form)
		if sends {
			address, rest = placeOf(call).Beside("${address}"), form.Arguments
		}
		if address == nil || address.Maker() != nil && address.Maker().Method() == "Request" {
			r.commandOf[call] = r.commandOf[address.Maker()]
			continue
		}
		lines = append(lines, append(line(placeOf(call), "curl", address), requestFlags(form, rest)...))
	}
	r.add(call, lines...)
	return true
}

func addressOf(form code.Form) (address *code.Data, rest []*code.Data) {
	rest = slices.DeleteFunc(slices.Clone(form.Arguments), func(each *code.Data) bool {
		return each.Is(code.Object) || has.Field("GET POST PUT PATCH DELETE", each.Text()) || each.Path() == "function"
	})
	options := form.Options()
	host := options.Get("hostname", "host")
	switch {
	case options.Get("url") != nil:
		return options.Get("url"), rest
	case len(rest) > 0 && rest[0].Is(code.List) && len(rest[0].Items) > 0:
		host, rest = rest[0].Items[0], rest[1:]
	case len(rest) > 0 && strings.HasSuffix(form.Method(), "Connection"):
		host, rest = rest[0], rest[1:]
	case len(rest) > 0:
		return rest[0], rest[1:]
	}
	if host == nil {
		return nil, nil
	}
	return code.Concat(host.Beside("https://"), host), rest
}

func requestFlags(form code.Form, rest []*code.Data) (words []*code.Data) {
	options := form.Options()
	if form.Method() == "urlretrieve" && len(rest) > 0 {
		return line(rest[0], "--output", rest[0])
	}
	if len(form.Arguments) > 1 && form.Arguments[1].Is(code.Object) && has.Field("post put patch", form.Method()) {
		rest = append(rest, form.Arguments[1])
	}
	for _, body := range append(rest, options.Get("data"), options.Get("json"), options.Get("body"), options.Get("content"), options.Get("files"), options.Get("params")) {
		if body.Present() {
			words = append(words, line(body, "--data-raw", body)...)
		}
	}
	for _, header := range pairs(options.Get("headers")) {
		words = append(words, line(header, "--header", header)...)
	}
	if check := options.Get("verify", "rejectUnauthorized"); check.Text() == "false" {
		words = append(words, check.Beside("--insecure"))
	}
	return words
}

// evaluation reads a call that runs a string as code, and names one whose target is put together at run time.
func (r *Reading) evaluation(call *code.Call) bool {
	if !r.Unasked {
		return false
	}
	if module, _, _ := strings.Cut(strings.TrimSuffix(call.Name, "[]"), "."); call.IsComputed && has.Field("import os subprocess child_process globalThis global globals() builtins process", module) {
		r.computed(placeOf(call))
		return true
	}
	if !has.Field("eval exec Function vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script marshal.loads pickle.loads", call.Name) {
		return false
	}
	r.start(call, func(form code.Form) []*code.Data {
		if len(form.Arguments) == 0 {
			return nil
		}
		text := form.Arguments[map[bool]int{true: len(form.Arguments) - 1}[call.Name == "Function"]]
		return line(placeOf(call), map[code.Family]string{code.Python: "python -c", code.JavaScript: "node -e"}[r.Language.Family], text)
	})
	return true
}
