package report

import (
	"bufio"
	"math"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	textWidth = 100
	gutter    = "  "
)

var toneColours = map[Tone]string{Good: "1;32", Neutral: "1;36", Caution: "1;33", Bad: "1;31"}

type textWriter struct {
	*bufio.Writer
	Style
}

func renderText(out *bufio.Writer, d *Document, style Style) error {
	w := textWriter{out, style}
	w.wrap("", gutter, d.Heading(), "1")
	w.wrap("", "", d.Subtitle, "")
	var previous Block
	for _, block := range d.Blocks {
		if block.Figure != nil {
			continue
		}
		if block.Heading != "" || previous.Heading == "" && (block.Verdict != nil && previous.Verdict == nil || block.Table != nil || previous.Table != nil ||
			block.Text != "" && previous.Text == "") {
			w.line("")
		}
		if err := w.block(block); err != nil {
			return err
		}
		previous = block
	}
	return nil
}

func (w textWriter) block(b Block) error {
	switch {
	case b.Heading != "":
		w.wrap("", gutter, b.Heading, "1")
	case b.Text != "":
		w.wrap(gutter, gutter, b.Text, "")
	case b.Verdict != nil:
		w.verdict("", b.Verdict, "")
	case b.Finding != nil:
		w.verdict(gutter, &b.Finding.Verdict, " ["+b.Finding.ID+"]")
		for _, quote := range b.Finding.Quotes[:min(1, len(b.Finding.Quotes))] {
			w.line(gutter + gutter + w.paint(clipStart(quote.Place, textWidth-2*len(gutter)), "2"))
		}
	case b.Change != nil:
		w.wrap(gutter, gutter, b.Change.Intro, "")
		for line := range strings.Lines(b.Change.Code) {
			w.line(gutter + w.paint(strings.TrimSuffix(line, "\n"), "1"))
		}
		for _, reason := range b.Change.Reasons {
			w.wrap("      ", "        ", reason, "")
		}
	case b.Table != nil:
		return w.table(b.Table)
	default:
		for _, item := range b.List {
			w.wrap(gutter+"- ", gutter+gutter, item, "")
		}
	}
	return nil
}

func (w textWriter) verdict(indent string, v *Verdict, suffix string) {
	most := textWidth
	if v.Unbroken {
		most = math.MaxInt
	}
	lines := wrap(indent+v.Label+"  ", indent+gutter, v.Headline+suffix, most)
	lines[0] = strings.Replace(lines[0], v.Label, w.paint(v.Label, toneColours[v.Tone]), 1)
	w.line(strings.Join(lines, "\n"))
	for _, line := range v.Lines {
		w.wrap(indent+gutter, indent+gutter+gutter, line, "")
	}
}

// line leaves write errors to Flush, which reports the first.
func (w textWriter) line(text string) { _, _ = w.WriteString(text + "\n") }

func (w textWriter) paint(text, code string) string {
	if !w.Colour || code == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (w textWriter) wrap(first, rest, text, colour string) {
	if text != "" {
		for _, line := range wrap(first, rest, text, textWidth) {
			w.line(w.paint(line, colour))
		}
	}
}

func width(text string) int {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return twwidth.Width(text)
		}
	}
	return len(text)
}

func wrap(first, rest, text string, most int) (lines []string) {
	line, empty := first, true
	for word := range strings.SplitSeq(text, " ") {
		word = clipStart(word, most-max(len(first), len(rest)))
		if !empty && width(line)+1+width(word) > most {
			lines, line, empty = append(lines, line), rest, true
		}
		if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	return append(lines, line)
}

// clipStart shortens a path from the left, where it says least.
func clipStart(text string, most int) string {
	if width(text) <= most {
		return text
	}
	runes := []rune(text)
	for runes = runes[max(0, len(runes)-most):]; width(string(runes)) > most-len("..."); {
		runes = runes[1:]
	}
	return "..." + string(runes)
}

func (w textWriter) table(t *Table) error {
	rows, rest := t.shortened()
	names, aligns := make([]string, len(t.Columns)), make([]tw.Align, len(t.Columns))
	for i, column := range t.Columns {
		if names[i], aligns[i] = column.Name, tw.AlignLeft; column.Numeric {
			aligns[i] = tw.AlignRight
		}
	}
	var out strings.Builder
	cell := tw.CellConfig{
		Formatting: tw.CellFormatting{AutoFormat: tw.Off, AutoWrap: tw.WrapNone},
		Padding:    tw.CellPadding{Global: tw.PaddingDefault},
		Alignment:  tw.CellAlignment{PerColumn: aligns},
	}
	table := tablewriter.NewTable(&out, tablewriter.WithHeaderConfig(cell), tablewriter.WithRowConfig(cell),
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})))
	table.Header(names)
	if err := table.Bulk(fit(names, rows)); err != nil {
		return err
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(out.String()) {
		w.line(" " + strings.TrimRight(line, " \n"))
	}
	w.wrap(gutter, gutter, rest, "")
	return nil
}

// fit wraps the cells of the widest columns until the table is narrow enough.
func fit(names []string, rows [][]string) [][]string {
	widths, total := make([]int, len(names)), 0
	for i, name := range names {
		widths[i] = width(name)
		for _, row := range rows {
			widths[i] = min(textWidth, max(widths[i], width(row[i])))
		}
		total += widths[i] + len(gutter)
	}
	for ; total > textWidth; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	fitted := make([][]string, len(rows))
	for r, row := range rows {
		for i, text := range row {
			if width(text) > widths[i] {
				text = strings.Join(wrap("", "", text, widths[i]), "\n")
			}
			fitted[r] = append(fitted[r], text)
		}
	}
	return fitted
}
