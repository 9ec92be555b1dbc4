package chart

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// functions returns Sprig's and Helm's, each made to pay before it works.
func (r *renderer) functions() template.FuncMap {
	all := sprig.TxtFuncMap()
	delete(all, "env")
	delete(all, "expandenv")
	standIns(all)
	for names, function := range map[string]any{
		"include": r.include, "tpl": r.tpl, "required": r.required, "fail": r.fail,
		"lookup":                         func(_, _, _, _ string) map[string]any { return map[string]any{} },
		"toYaml mustToYaml toYamlPretty": toYAML, "toToml mustToToml": toTOML,
		"fromYaml": decoder[map[string]any](r.decodeYAML), "fromYamlArray": decoder[[]any](r.decodeYAML),
		"fromJson": decoder[map[string]any](decodeJSON), "fromJsonArray": decoder[[]any](decodeJSON), "fromToml": decoder[map[string]any](r.decodeTOML),
		// Sprig's own would follow a mapping that holds itself, lose .Files, or go in any order.
		"merge mustMerge": r.merger(false), "mergeOverwrite mustMergeOverwrite": r.merger(true), "deepCopy mustDeepCopy": deepCopy,
		"keys": sortedKeys, "values": sortedValues,
		// These are built in, and can be charged only when they are given again.
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = function
		}
	}
	for name, function := range all {
		all[name] = r.charged(name, reflect.ValueOf(function))
	}
	all[stepHook], all[weighHook], all[noteHook] = r.onStep, r.onWeigh, r.onNote
	return all
}

// standIns replace what reads the clock, the network or chance, or makes keys. No secret is mistaken for their results.
func standIns(all template.FuncMap) {
	const generated = "placeholder"
	then := time.Unix(0, 0).UTC()
	type certificate struct{ Cert, Key string }
	for names, function := range map[string]any{
		"randAlphaNum randAlpha randAscii randNumeric randBytes shuffle uuidv4": func(...any) string { return generated },
		"bcrypt htpasswd genPrivateKey derivePassword encryptAES decryptAES":    func(...any) string { return generated },
		"getHostByName ago durationRound htmlDate htmlDateInZone":               func(...any) string { return "" },
		"genCA genCAWithKey genSignedCert genSignedCertWithKey":                 func(...any) certificate { return certificate{generated, generated} },
		"genSelfSignedCert genSelfSignedCertWithKey buildCustomCert":            func(...any) certificate { return certificate{generated, generated} },
		"now toDate mustToDate":        func(...any) time.Time { return then },
		"date dateInZone date_in_zone": func(layout string, _ ...any) string { return then.Format(layout) },
		"randInt":                      func(least, _ int) int { return least },
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = function
		}
	}
	// A digest of a stand-in would look like a real key.
	for name := range strings.FieldsSeq("b64enc b64dec b32enc sha1sum sha256sum sha512sum") {
		encode, _ := all[name].(func(string) string)
		all[name] = func(text string) string {
			if strings.Contains(text, generated) && !strings.ContainsAny(text, " \n") {
				return generated
			}
			return encode(text)
		}
	}
}

func toYAML(value any) string {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if cmp.Or(encoder.Encode(copied(value, wholeIfCan)), encoder.Close()) != nil {
		return ""
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// wholeIfCan keeps a large number from being written with an exponent.
func wholeIfCan(value any) any {
	if number, isFloat := value.(float64); isFloat && number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
		return int64(number)
	}
	return value
}

func toTOML(value any) string {
	text, _ := toml.Marshal(value) // Helm too goes on
	return string(text)
}

// decoder makes a function that gives an empty mapping or list for any other text.
func decoder[T map[string]any | []any](decode func(string) any) func(string) T {
	return func(text string) T {
		decoded, fits := decode(text).(T)
		if !fits {
			decoded, _ = any(map[string]any{}).(T)
		}
		return decoded
	}
}

func (r *renderer) decodeYAML(text string) any { return r.decode(text, doc.YAML) }

func (r *renderer) decodeTOML(text string) any { return r.decode(text, doc.TOML) }

func (r *renderer) decode(text string, syntax doc.Syntax) any {
	document, err := doc.Parse(doc.NewSource("", text), syntax)
	if err != nil {
		// Charts look for this key, to tell a mapping from other text.
		r.spend(len(text) * strings.Count(text, "*"))
		return map[string]any{"Error": "it does not parse"}
	}
	if root := document.Root(); root.Present() && len(root.Children) == 0 && !root.Is(doc.Map) && !root.Is(doc.List) {
		return map[string]any{"Error": "it is a scalar"}
	}
	return r.dataOf(document.Root(), false)
}

func decodeJSON(text string) (decoded any) {
	if json.Unmarshal([]byte(text), &decoded) != nil {
		return map[string]any{"Error": "it does not parse"}
	}
	return decoded
}

func deepCopy(value any) any { return copied(value, func(scalar any) any { return scalar }) }

func copied(value any, convert func(scalar any) any) any {
	switch held := value.(type) {
	case map[string]any:
		members := make(map[string]any, len(held))
		for key, member := range held {
			members[key] = copied(member, convert)
		}
		return members
	case []any:
		items := make([]any, len(held))
		for i, item := range held {
			items[i] = copied(item, convert)
		}
		return items
	}
	return convert(value)
}

func (r *renderer) merger(overwrites bool) func(map[string]any, ...map[string]any) map[string]any {
	return func(into map[string]any, sources ...map[string]any) map[string]any {
		if into == nil {
			into = map[string]any{}
		}
		for _, source := range sources {
			r.merge(into, source, overwrites, 0)
		}
		return into
	}
}

// merge takes a zero, a false or an empty text in its way for an absent value, as Sprig does.
func (r *renderer) merge(into, from map[string]any, overwrites bool, depth int) {
	r.descend(depth)
	for key, value := range from {
		r.spend(1 + len(key)/bytesPerStep)
		held, holdsMap := into[key].(map[string]any)
		given, givesMap := value.(map[string]any)
		if isSet, _ := template.IsTrue(into[key]); holdsMap && givesMap && isSet {
			r.merge(held, given, overwrites, depth+1)
		} else if overwrites || !isSet && value != nil {
			into[key] = value
		}
	}
}

func sortedKeys(mappings ...map[string]any) []string {
	keys := []string{}
	for _, mapping := range mappings {
		keys = append(keys, slices.Sorted(maps.Keys(mapping))...)
	}
	return keys
}

func sortedValues(mapping map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(mapping) {
		values = append(values, mapping[key])
	}
	return values
}
