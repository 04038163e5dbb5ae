package report

import (
	"strings"

	"sparkgc/analyzer/rules"
)

// Explain writes one rule's manual entry for a terminal.
func Explain(rule *rules.Rule) string {
	text := string(rule.ID) + "\n"
	for _, part := range [][2]string{{"Means  ", rule.Meaning}, {"When   ", rule.Threshold}, {"Fix    ", rule.Fix}} {
		text += "\n" + strings.Join(wrap(gutter+part[0], strings.Repeat(" ", len(gutter+part[0])), part[1], textWidth), "\n") + "\n"
	}
	return text
}

// Index lists every rule with the first sentence of its meaning.
func Index() (text string) {
	const column = 24
	for _, rule := range rules.All {
		first, _, _ := strings.Cut(rule.Meaning, ". ")
		name := string(rule.ID) + strings.Repeat(" ", max(1, column-len(rule.ID)))
		text += strings.Join(wrap(name, strings.Repeat(" ", column), strings.TrimSuffix(first, ".")+".", textWidth), "\n") + "\n"
	}
	return text
}

// FindingsPage writes docs/findings.md.
func FindingsPage() string {
	text := "# Findings\n\n<!-- Generated from analyzer/rules by: SPARKGC_UPDATE=1 go test ./... -->\n\n" +
		"`sparkgc explain FINDING` prints an entry of this page. Each JVM is judged by itself, and the executors apart from the driver.\n" +
		"The reason for each threshold stands beside it in `analyzer/rules/thresholds.go`.\n"
	for _, rule := range rules.All {
		text += "\n## " + string(rule.ID) + "\n\n" + rule.Meaning + "\n\n- **When:** " + rule.Threshold + "\n- **Fix:** " + rule.Fix + "\n"
	}
	return text
}
