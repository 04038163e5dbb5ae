package report

import (
	"bufio"
	"strings"
)

// maxComment is under the limits of a comment in Jira (32,767) and on GitHub (65,536).
const maxComment = 29_000

// markup is a ticket system's syntax.
type markup struct {
	escape func(string) string
	// Each of these gets text that is already escaped, but for code.
	title, heading, bold, item func(string) string
	code                       func(string) string
	link                       func(text, target string) string
	header                     func(cells []string, columns []Column) string
	row                        func(cells []string) string
}

func (m markup) render(w *bufio.Writer, d *Document, _ Style) error {
	text := m.title(m.escape(d.Heading())) + "\n\n"
	if d.Subtitle != "" {
		text += m.escape(d.Subtitle) + "\n\n"
	}
	for _, block := range d.Blocks {
		part := m.block(block)
		if len(text)+len(part) > maxComment {
			text += m.escape("The rest does not fit a comment; attach the HTML report for all of it.") + "\n\n"
			break
		}
		if part != "" {
			text += part + "\n"
		}
	}
	_, err := w.WriteString(strings.TrimSuffix(text, "\n"))
	return err
}

func (m markup) list(items []string) (text string) {
	for _, item := range items {
		text += m.item(m.escape(item)) + "\n"
	}
	return text
}

func (m markup) verdict(v *Verdict, suffix string) string {
	text := m.bold(m.escape(v.Label)) + " " + m.escape(v.Headline+suffix) + "\n"
	if len(v.Lines) > 0 {
		text += "\n" + m.list(v.Lines)
	}
	return text
}

func (m markup) block(b Block) string {
	switch {
	case b.Heading != "":
		return m.heading(m.escape(b.Heading)) + "\n"
	case b.Text != "":
		return m.escape(b.Text) + "\n"
	case b.Verdict != nil:
		return m.verdict(b.Verdict, "")
	case b.Finding != nil:
		verdict := b.Finding.Verdict
		for _, quote := range b.Finding.Quotes[:min(1, len(b.Finding.Quotes))] {
			verdict.Lines = append(verdict.Lines[:len(verdict.Lines):len(verdict.Lines)], "See "+quote.Place)
		}
		return m.verdict(&verdict, " ("+b.Finding.ID+")")
	case b.Change != nil:
		text := ""
		if b.Change.Intro != "" {
			text = m.escape(b.Change.Intro) + "\n\n"
		}
		if b.Change.Code != "" {
			text += m.code(b.Change.Code) + "\n\n"
		}
		return text + m.list(b.Change.Reasons)
	case b.Table != nil:
		return m.table(b.Table)
	}
	return m.list(b.List)
}

func (m markup) table(t *Table) string {
	cells := func(texts []string) []string {
		escaped := make([]string, len(texts))
		for i, text := range texts {
			escaped[i] = m.escape(text)
		}
		return escaped
	}
	var names []string
	for _, column := range t.Columns {
		names = append(names, column.Name)
	}
	rows, rest := t.shortened()
	text := m.header(cells(names), t.Columns) + "\n"
	for i, row := range rows {
		escaped := cells(row)
		if t.Links != nil && t.Links[i] != "" {
			escaped[t.LinkColumn()] = m.link(escaped[t.LinkColumn()], t.Links[i])
		}
		text += m.row(escaped) + "\n"
	}
	if rest != "" {
		text += "\n" + m.escape(rest) + "\n"
	}
	return text
}

// LinkColumn returns the first column of text.
func (t *Table) LinkColumn() int {
	for i, column := range t.Columns {
		if !column.Numeric {
			return i
		}
	}
	return 0
}

func prefixed(prefix string) func(string) string {
	return func(text string) string { return prefix + text }
}
