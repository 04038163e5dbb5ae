package report

import "strings"

// Beside Markdown's own marks, GitHub acts on @name, #123, :emoji:, $math$ and bare addresses. A word
// joiner is invisible, and ends those.
var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	" -> ", " → ", "<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@\u2060", "#", "\\#\u2060", "://", ":\u2060//", "www.", "www\u2060.",
)

var markdown = markup{
	escape: func(text string) string {
		if text = markdownEscapes.Replace(text); strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "+ ") || strings.HasPrefix(text, "--") {
			return `\` + text
		}
		return text
	},
	title: prefixed("## "), heading: prefixed("### "), item: prefixed("- "),
	bold: func(text string) string { return "**" + text + "**" },
	link: func(text, target string) string { return "[" + text + "](" + target + ")" },
	code: func(text string) string {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		return fence + "\n" + text + "\n" + fence
	},
	header: func(cells []string, columns []Column) string {
		rule := "|"
		for _, column := range columns {
			if rule += " ---"; column.Numeric {
				rule += ":"
			}
			rule += " |"
		}
		return markdownRow(cells) + "\n" + rule
	},
	row: markdownRow,
}

func markdownRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
