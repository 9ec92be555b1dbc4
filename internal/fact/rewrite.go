package fact

import (
	"reflect"
	"slices"
)

// A Rewriter changes facts in place. It goes by reflection
// so that a field added later cannot slip past redaction.
type Rewriter struct {
	// Origin is called first, while its position is still as the analyzer gave it.
	Origin   func(*Origin)
	Position func(*Position)
	// Path is called for each place on the host, before Text is.
	Path func(*Path)
	// Words is called for a command that is kept as words, before Text is for each of them.
	Words func([]string) []string
	// Text is called for every other string.
	Text func(string) string
}

// Rewrite changes all that a pointer or slice leads to. Facts may share parts, and
// Position sees each position once; the other functions must not mind seeing one again.
func Rewrite[T any](whole T, with Rewriter) {
	walker := rewriteWalker{Rewriter: with, seen: map[*Position]struct{}{}}
	walker.walk(reflect.ValueOf(whole))
}

type rewriteWalker struct {
	Rewriter
	seen map[*Position]struct{}
}

var (
	positionType, originType = reflect.TypeFor[Position](), reflect.TypeFor[Origin]()
	remarkType, fixType      = reflect.TypeFor[Remark](), reflect.TypeFor[*Fix]()
	patternType, pathType    = reflect.TypeFor[CommandPattern](), reflect.TypeFor[Path]()
)

func (w *rewriteWalker) walk(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		if value.Type() == fixType && !value.IsNil() && value.CanSet() {
			// Tables share their fixes, so it is a copy that changes.
			fix, _ := reflect.TypeAssert[*Fix](value)
			value.Set(reflect.ValueOf(fix.By()))
		}
		if !value.IsNil() {
			w.walk(value.Elem())
		}
	case reflect.Slice:
		if value.Type() == patternType && w.Words != nil && value.CanSet() {
			pattern, _ := reflect.TypeAssert[*CommandPattern](value.Addr())
			*pattern = w.Words(*pattern)
		}
		for i := range value.Len() {
			w.walk(value.Index(i))
		}
	case reflect.Map:
		for entry := value.MapRange(); entry.Next(); {
			w.walk(entry.Value())
		}
	case reflect.String:
		if w.Path != nil && value.Type() == pathType && value.CanSet() {
			place, _ := reflect.TypeAssert[*Path](value.Addr())
			w.Path(place)
		}
		if w.Text != nil && value.Len() > 0 && value.CanSet() {
			value.SetString(w.Text(value.String()))
		}
	case reflect.Struct:
		if value.CanSet() {
			w.walkStruct(value)
		}
	default:
	}
}

func (w *rewriteWalker) walkStruct(value reflect.Value) {
	switch value.Type() {
	case positionType:
		at, _ := reflect.TypeAssert[*Position](value.Addr())
		if w.Position != nil && w.isFirstVisit(at) {
			w.Position(at)
		}
		for key := at.Key; key != nil && w.Text != nil; key = key.Parent {
			key.Name = w.Text(key.Name)
		}
		return
	case remarkType:
		// Its code is no text of the target, and its values may be shared with a table.
		remark, _ := reflect.TypeAssert[*Remark](value.Addr())
		remark.Values = slices.Clone(remark.Values)
		w.walk(reflect.ValueOf(remark.Values))
		return
	case originType:
		if origin, _ := reflect.TypeAssert[*Origin](value.Addr()); w.Origin != nil {
			w.Origin(origin)
		}
	}
	for i := range value.NumField() { //nolint:modernize // Fields also builds each StructField, which is slow
		w.walk(value.Field(i))
	}
}

func (w *rewriteWalker) isFirstVisit(at *Position) bool {
	before := len(w.seen)
	w.seen[at] = struct{}{}
	return len(w.seen) > before
}
