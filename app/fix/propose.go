package fix

import (
	"unicode/utf16"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// Judge judges a reading of files on disk, and gives each finding the edits that `fix` would try first. It does not rescan.
func Judge(reading *engine.Reading) finding.Result {
	result := reading.Judge()
	if reading.Workspace == nil {
		return result
	}
	if disk, err := tree.Open(reading.Workspace.Root, analyzers.Repository); err == nil {
		defer disk.Close()
		propose(sources{tree: disk, target: result.Target, opened: map[string]*source{}}, &result)
	}
	return result
}

func propose(files sources, result *finding.Result) {
	for i, found := range result.Findings {
		if found.Severity < finding.Medium || obstacle(found) != "" {
			continue
		}
		file, err := files.open(found.Location.Path)
		if err != nil || !file.afford(1) {
			continue
		}
		at := siteOf(found, file.File, file.SpanOf(found.Location))
		if edits, _ := at.edits(0); edits != nil {
			mend := &finding.Mend{Effect: effectOf(at)}
			for _, edit := range edits {
				placed := finding.Edit{Path: found.Location.Path, Text: edit.New}
				placed.Line, placed.Column = editorPosition(file.File, edit.Start)
				placed.EndLine, placed.EndColumn = editorPosition(file.File, edit.End)
				mend.Edits = append(mend.Edits, placed)
			}
			result.Findings[i].Mend = mend
		}
	}
}

func editorPosition(file *patch.File, offset int) (line, column int) {
	at := file.At(offset)
	if offset > 0 && file.Text[offset-1] == '\n' && at.Column > 1 {
		return at.Line + 1, 1 // past the last line
	}
	return at.Line, 1 + len(utf16.Encode([]rune(file.Text[offset-at.Column+1:offset])))
}
