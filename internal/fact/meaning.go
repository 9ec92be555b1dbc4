package fact

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Meaning spells out what a fact says without where it says it, so that it stays the same when lines move.
func Meaning(of Fact) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%T", of)
	writeMeaning(&text, reflect.ValueOf(of))
	return text.String()
}

func writeMeaning(text *strings.Builder, value reflect.Value) {
	switch value.Kind() {
	case reflect.Invalid:
	case reflect.Pointer, reflect.Interface:
		writeMeaning(text, value.Elem())
	case reflect.Slice:
		fmt.Fprintf(text, " %d:", value.Len())
		for i := range value.Len() {
			writeMeaning(text, value.Index(i))
		}
	case reflect.Map:
		var entries []string
		for key, held := range value.Seq2() {
			var entry strings.Builder
			writeMeaning(&entry, key)
			writeMeaning(&entry, held)
			entries = append(entries, entry.String())
		}
		slices.Sort(entries)
		fmt.Fprintf(text, " %q", entries)
	case reflect.Struct:
		if origin, isOrigin := reflect.TypeAssert[Origin](value); isOrigin {
			fmt.Fprintf(text, " %q", []string{string(origin.State), string(origin.Scope), origin.Condition, origin.Inert})
		} else if value.Type() != positionType {
			for _, field := range value.Fields() {
				writeMeaning(text, field)
			}
		}
	default:
		// A registry follows from the rest, and version 1 of a change's fingerprint has none.
		if value.Type() != reflect.TypeFor[Registry]() {
			fmt.Fprintf(text, " %q", fmt.Sprint(value))
		}
	}
}
