package analyzers

import (
	"slices"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Registry finds the analyzer for a file or a program.
type Registry struct {
	formats     []*Format
	programs    map[string]Program
	interpreter Interpreter
	byPath      globIndex
	byContent   globIndex
	lookout     Lookout
	cues        func() cueIndex
}

// NewRegistry indexes formats and programs. Among formats that sniff, earlier ones are asked first.
func NewRegistry(formats []Format, programs []Program, interpreter Interpreter) *Registry {
	registry := &Registry{programs: map[string]Program{}, interpreter: interpreter}
	registry.cues = sync.OnceValue(registry.indexCues)
	for i := range formats {
		format := &formats[i]
		registry.formats = append(registry.formats, format)
		registry.byPath.add(format.Paths, i)
		registry.byContent.add(format.Candidates, i)
	}
	for _, program := range programs {
		for _, name := range program.Names {
			registry.programs[name] = program
		}
	}
	return registry
}

// Formats lists every format.
func (r *Registry) Formats() []*Format { return r.formats }

// Format returns the format of a name, or nil.
func (r *Registry) Format(name fact.Format) *Format {
	if i := slices.IndexFunc(r.formats, func(format *Format) bool { return format.Name == name }); i >= 0 {
		return r.formats[i]
	}
	return nil
}

// ByPath returns the formats that take a file by its path alone.
func (r *Registry) ByPath(name string) []*Format { return r.at(r.byPath.match(name)) }

// MaySniff reports whether some format would look into a file.
func (r *Registry) MaySniff(name string) bool { return len(r.byContent.match(name)) > 0 }

// ByContent returns the format that recognises a text, or nil. With an empty name every format is asked.
func (r *Registry) ByContent(name, text string) *Format {
	candidates := r.formats
	if name != "" {
		candidates = r.at(r.byContent.match(name))
	}
	return firstToSniff(candidates, text)
}

func firstToSniff(candidates []*Format, text string) *Format {
	for _, format := range candidates {
		if reader := sniffed(format, text); reader != nil {
			return reader
		}
	}
	return nil
}

// sniffed returns the format if it recognises a text. A panic is put off until
// the file is analyzed, where it becomes a finding for that file alone.
func sniffed(format *Format, text string) (reader *Format) {
	defer func() {
		if failure := recover(); failure != nil {
			reader = &Format{Name: format.Name, Analyze: func(*Context, *File) { panic(failure) }}
		}
	}()
	if format.Sniff != nil && format.Sniff(text) {
		return format
	}
	return nil
}

func (r *Registry) at(indexes []int) []*Format {
	var formats []*Format
	for _, i := range indexes {
		formats = append(formats, r.formats[i])
	}
	return formats
}
