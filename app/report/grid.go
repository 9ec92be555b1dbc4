package report

import (
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
)

// gridOverhead is the width that the borders and padding of a grid take.
func gridOverhead(columns int) int { return 3*columns + 1 }

// grid draws cells that fit has already wrapped.
func (p *page) grid(header []string, rows [][]string, between tw.State) {
	table := tablewriter.NewTable(p,
		tablewriter.WithRendition(tw.Rendition{Settings: tw.Settings{Separators: tw.Separators{BetweenRows: between}}}),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
	)
	table.Header(header)
	// Strings always convert, and a buffer takes every write.
	_ = table.Bulk(rows)
	_ = table.Render()
}
