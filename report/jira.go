package report

import (
	"fmt"
	"strings"
	"unicode"
)

// escapeJira writes marks as character references, which wiki markup never acts on. Hyphens,
// underscores and plus signs only count at the edge of a word, so those within one stay readable.
func escapeJira(text string) string {
	runes := []rune(strings.ReplaceAll(text, " -> ", " → "))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var escaped strings.Builder
	for i, r := range runes {
		switch {
		case strings.ContainsRune(`\{}[]|*^~!#?<>&@`, r), strings.ContainsRune("-_+", r) && (!inWord(i-1) || !inWord(i+1)),
			r == ':' && i+1 < len(runes) && runes[i+1] != ' ' && !unicode.IsDigit(runes[i+1]), // links and smileys
			r == '(' && i+2 < len(runes) && runes[i+2] == ')':
			fmt.Fprintf(&escaped, "&#%d;", r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func jiraRow(cells []string, bar string) string {
	return bar + " " + strings.Join(cells, " "+bar+" ") + " " + bar
}

var jira = markup{
	escape: escapeJira,
	title:  prefixed("h2. "), heading: prefixed("h3. "), item: prefixed("* "),
	bold: func(text string) string { return "*" + text + "*" },
	link: func(text, target string) string { return "[" + text + "|" + target + "]" },
	code: func(text string) string {
		if strings.Contains(strings.ToLower(text), "{noformat") { // Nothing can be escaped inside such a block.
			return escapeJira(strings.ReplaceAll(text, "\\\n", ""))
		}
		return "{noformat}\n" + text + "\n{noformat}"
	},
	header: func(cells []string, _ []Column) string { return jiraRow(cells, "||") },
	row:    func(cells []string) string { return jiraRow(cells, "|") },
}
