package report

import (
	"io"
	"strings"

	"github.com/olekukonko/ll"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// gridOverhead is the width that the borders and padding of a grid take.
func gridOverhead(columns int) int { return 3*columns + 1 }

// grid draws cells that fit has already wrapped. It drives tablewriter's renderer
// directly, since a Table would take three times as long to lay them out again.
func (p *page) grid(header []string, rows [][]string, ruled bool) {
	lines := make([][][]string, 0, 1+len(rows))
	for _, row := range append([][]string{header}, rows...) {
		lines = append(lines, linesOf(row))
	}
	f := newFrame(lines)
	p.WriteString(f.rule(tw.LocationFirst))
	between := f.rule(tw.LocationMiddle)
	for i, row := range lines {
		if i == 1 || i > 1 && ruled {
			p.WriteString(between)
		}
		for _, line := range row {
			f.draw(p, line)
		}
	}
	p.WriteString(f.rule(tw.LocationEnd))
}

// linesOf turns the cells of a row into its lines, each with a piece of every cell.
func linesOf(row []string) [][]string {
	var lines [][]string
	for column, cell := range row {
		for i, piece := range strings.Split(cell, "\n") {
			if i == len(lines) {
				lines = append(lines, make([]string, len(row)))
			}
			lines[i][column] = piece
		}
	}
	return lines
}

// A frame draws the lines of one grid.
type frame struct {
	blueprint *renderer.Blueprint
	widths    tw.Mapper[int, int]
	cells     map[int]tw.CellContext
}

func newFrame(rows [][][]string) frame {
	f := frame{blueprint: renderer.NewBlueprint(), widths: tw.Mapper[int, int]{}, cells: map[int]tw.CellContext{}}
	// A logger that is only disabled still formats every message.
	f.blueprint.Logger(ll.New("").Suspend())
	const padding = 2
	for _, row := range rows {
		for _, line := range row {
			for column, piece := range line {
				f.widths[column] = max(f.widths[column], twwidth.Width(piece)+padding)
			}
		}
	}
	return f
}

func (f frame) rule(at tw.Location) string {
	var line strings.Builder
	_ = f.blueprint.Start(&line) // it only keeps the writer
	f.blueprint.Line(tw.Formatting{Level: tw.LevelBody, Row: tw.RowContext{Location: at, Widths: f.widths}})
	return line.String()
}

func (f frame) draw(out io.Writer, line []string) {
	for column, piece := range line {
		f.cells[column] = tw.CellContext{Data: piece, Align: tw.AlignLeft, Padding: tw.PaddingDefault}
	}
	_ = f.blueprint.Start(out) // it only keeps the writer
	f.blueprint.Row(line, tw.Formatting{Level: tw.LevelBody, Row: tw.RowContext{Position: tw.Row, Current: f.cells, Widths: f.widths}})
}
