package source

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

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
		if r.Language.Family == code.Python {
			return line(placeOf(call), "python -c", form.Arguments[0])
		}
		if call.Name == "Function" {
			// Its body comes after its parameters.
			slices.Reverse(form.Arguments)
		}
		return line(placeOf(call), "node -e", form.Arguments[0])
	})
	return true
}
