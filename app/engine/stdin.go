package engine

import (
	"errors"
	"io"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
)

// standardInput stands for the path of a document that was piped in.
const standardInput = "<stdin>"

// ReadStream reads one document, such as rendered manifests or the output of `docker inspect`, recognised by content.
func (s Scan) ReadStream(stream io.Reader) (*Reading, error) {
	saved, err := ReadLimited("standard input", stream)
	if err != nil {
		return nil, err
	}
	supplied, err := s.Supplies.Load("")
	if err != nil {
		return nil, err
	}
	file := analyzers.NewFile(standardInput, saved)
	format := builtin.Registry().ByContent("", file.Text)
	if format == nil {
		return nil, errors.New("standard input is in no format that bulkhead recognises")
	}
	reading := &Reading{options: Options{AllWorkloads: s.AllWorkloads, Trust: s.Trust, Rules: s.Rules}}
	if s.Config != nil {
		reading.options.Config = *s.Config
	}
	target := Observed(nil)
	target.SecretNames = SecretNames(reading.options.Config)
	reading.Set = Analyze(target, append(supplied, Supplied{File: file, Format: format})...)
	reading.Subjects = reading.options.Link(reading.Set)
	return reading, nil
}
