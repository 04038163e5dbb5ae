package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sparkgc/analyzer"
	"sparkgc/analyzer/rules"
	"sparkgc/analyzer/words"
)

const (
	// fullReports is how many applications get a report of their own below the summary of many.
	fullReports = 3
	// verdictLines leaves room for the first change within a terminal's first ten lines.
	verdictLines = 4
	shortTable   = 6
	longTable    = 2000
)

var tones = map[rules.Severity]Tone{rules.OK: Good, rules.Info: Neutral, rules.Undecided: Neutral, rules.Warning: Caution, rules.Critical: Bad}

func verdictOf(severity rules.Severity, headline string) Verdict {
	return Verdict{Tone: tones[severity], Label: strings.ToUpper(string(severity)), Headline: headline}
}

// Analysis builds the report of `sparkgc analyze`.
func Analysis(result *analyzer.Result) *Document {
	d := &Document{json: asJSON(result)}
	if apps := result.Applications; len(apps) == 1 {
		d.Title, d.Subtitle = apps[0].Title(), apps[0].Setup
		d.application(apps[0])
	} else {
		rows := make([]analyzer.Row, len(apps))
		for i, app := range apps {
			rows[i] = analyzer.NewRow(app)
		}
		d.ranking(analyzer.NewFleet(rows, result.Inputs))
		if len(apps) > fullReports {
			d.add(Block{Text: "For one application's whole report, give its logs alone; for all, use: sparkgc fleet --out-dir DIR"})
			apps = nil
		}
		for _, app := range apps {
			d.add(Block{Heading: app.Title()}, Block{Text: app.Setup})
			d.application(app)
		}
	}
	d.inputs(result)
	return d
}

func (d *Document) application(app *analyzer.Application) {
	verdict, told := leadVerdict(app)
	d.add(Block{Verdict: &verdict})
	d.section("Change", changes(app.Advice)...)
	var findings []Block
	for _, story := range app.Stories {
		for _, i := range story.Findings {
			findings = append(findings, Block{Finding: findingOf(app.Findings[i], told)})
		}
	}
	for _, figure := range []Block{heapFigure(app), memoryFigure(app)} {
		if figure.Figure != nil {
			d.add(figure)
		}
	}
	d.section("Findings", findings...)
	d.section("JVMs, worst first", heatFigure(app), jvmTable(app), losses(app), pauseFigure(app))
	d.section("Cached RDDs", cacheFigure(app), rddTable(app))
	if app.Totals.SpillBytes > 0 || app.Totals.PauseTotalS == nil {
		d.section("Heaviest stages", stageTable(app))
	}
	d.section("Settings in force", settingsTable(app))
	d.section("Not seen", Block{List: app.Caveats})
}

// leadVerdict returns the verdict, and the details that it has used.
func leadVerdict(app *analyzer.Application) (Verdict, []string) {
	verdict, story := verdictOf(app.Severity, app.Headline()), app.MainStory()
	if story != nil && app.Severity == rules.OK {
		verdict.Headline, verdict.Lines = "No memory trouble.", []string{story.Headline}
	}
	if story != nil {
		height := func(text string) int { return len(wrap(gutter, gutter, text, textWidth)) }
		room := verdictLines - len(wrap("", gutter, verdict.Label+gutter+verdict.Headline, textWidth))
		for _, i := range story.Findings {
			if details := app.Findings[i].Details; len(details) > 0 && height(details[0]) <= room {
				verdict.Lines, room = append(verdict.Lines, details[0]), room-height(details[0])
			}
		}
	}
	if totals := app.Totals; app.Severity == rules.OK && totals.PausedShare != nil && totals.PauseMaxS != nil {
		verdict.Lines = append(verdict.Lines, fmt.Sprintf("Pauses took %s of the time, and the longest %s.",
			words.Percent(*totals.PausedShare), words.Seconds(*totals.PauseMaxS)))
	}
	return verdict, verdict.Lines
}

func findingOf(f analyzer.Finding, told []string) *Finding {
	finding := &Finding{Verdict: verdictOf(f.Severity, f.Summary), ID: string(f.ID)}
	finding.Lines = slices.DeleteFunc(slices.Clone(f.Details), func(line string) bool { return line == f.Summary || slices.Contains(told, line) })
	for _, line := range f.Evidence {
		finding.Quotes = append(finding.Quotes, Quote{line.File + ":" + strconv.Itoa(line.Line), line.Text})
	}
	return finding
}

// cell shows an optional figure.
func cell[T any](value *T, show func(T) string) string {
	if value == nil {
		return "-"
	}
	return show(*value)
}

func plain(text string) string { return text }

func jvmTable(app *analyzer.Application) Block {
	jvms := slices.Clone(app.JVMs)
	share := func(jvm analyzer.JVM) float64 { return analyzer.Value(cmp.Or(jvm.PausedShare, jvm.TaskGCShare)) }
	slices.SortStableFunc(jvms, func(a, b analyzer.JVM) int { return cmp.Compare(share(b), share(a)) })
	table := &Table{
		Columns: columns("JVM", "Heap>", "Live>", "Uptime>", "In GC>", "Worst 30 s>", "Pauses>", "Full GCs>", "Longest>"),
		Short:   shortTable, Noun: "JVM", Hidden: max(0, len(jvms)-longTable),
	}
	for _, jvm := range jvms[:len(jvms)-table.Hidden] {
		table.Rows = append(table.Rows, []string{
			strings.TrimPrefix(strings.TrimPrefix(jvm.Name(), "the "), "JVM of "), cell(jvm.HeapMaxBytes, words.Size), cell(jvm.LiveBytes, words.Size),
			cell(jvm.UptimeS, words.Seconds), cell(cmp.Or(jvm.PausedShare, jvm.TaskGCShare), words.Percent), cell(jvm.WorstStretch, words.Percent),
			cell(jvm.Pauses, words.Number), cell(jvm.FullGCs, words.Number), cell(jvm.PauseMaxS, words.Seconds),
		})
	}
	return Block{Table: table.withoutEmptyColumns()}
}

// losses counts the executors that went for each reason.
func losses(app *analyzer.Application) Block {
	const most = 3
	var reasons []string
	lost := map[string][]string{}
	for _, jvm := range app.JVMs {
		if reason := analyzer.Value(jvm.LossReason); reason != "" {
			if lost[reason] = append(lost[reason], jvm.ID); len(lost[reason]) == 1 {
				reasons = append(reasons, reason)
			}
		}
	}
	slices.SortStableFunc(reasons, func(a, b string) int { return len(lost[b]) - len(lost[a]) })
	var list []string
	for _, reason := range reasons[:min(most, len(reasons))] {
		list = append(list, "Lost executor "+words.List(lost[reason])+": "+reason)
	}
	if len(reasons) > most {
		list = append(list, "... and "+words.Count(len(reasons)-most, "other reason")+".")
	}
	return Block{List: list}
}

func rddTable(app *analyzer.Application) Block {
	table := &Table{Columns: columns("RDD>", "In memory>", "Whole size>", "Partitions>", "Block reads>", "Level", "Made by"), Short: shortTable, Noun: "RDD"}
	for _, rdd := range app.RDDs {
		whole, made := cell(rdd.WholeBytes, words.Size), cell(rdd.CallSite, plain)
		if rdd.Overflowed && rdd.WholeBytes != nil {
			whole = "about " + whole
		}
		if name := analyzer.Value(rdd.Name); rdd.Kind == "dataframe" {
			made = "DataFrame, " + made
		} else if name != "" && !strings.HasSuffix(name, "RDD") {
			made = name + ", " + made
		}
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(rdd.ID), cell(rdd.PeakMemoryBytes, words.Size), whole, cell(rdd.Partitions, words.Number), cell(rdd.Reads, words.Number),
			cell(rdd.Level, plain), made,
		})
	}
	return Block{Table: table.withoutEmptyColumns()}
}

func stageTable(app *analyzer.Application) Block {
	table := &Table{Columns: columns("Stage>", "Tasks>", "Task time>", "Shuffle read>", "Skew>", "Spill>", "Name"), Short: 3, Noun: "stage"}
	for _, stage := range app.Stages {
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(stage.ID), words.Number(stage.Tasks), words.Seconds(stage.TaskTimeS), cell(stage.ShuffleReadBytes, words.Size),
			cell(stage.Skew, func(skew float64) string { return fmt.Sprintf("%.1fx", skew) }), words.Size(stage.SpillBytes), cell(stage.Name, plain),
		})
	}
	return Block{Table: table.withoutEmptyColumns()}
}

func (t *Table) withoutEmptyColumns() *Table {
	for i := len(t.Columns) - 1; i >= 0; i-- {
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[i] != "-" }) {
			t.Columns = slices.Delete(t.Columns, i, i+1)
			for r := range t.Rows {
				t.Rows[r] = slices.Delete(t.Rows[r], i, i+1)
			}
		}
	}
	return t
}

// settingsTable lists the settings by how they are known.
func settingsTable(app *analyzer.Application) Block {
	if app.Advice.Empty() {
		return Block{}
	}
	var list []string
	for _, origin := range []struct{ id, title string }{
		{"read", "Read from the logs"}, {"given", "Given by you"}, {"inferred", "Inferred from the logs"}, {"assumed", "Assumed (correct them with --conf)"},
	} {
		var settings []string
		for _, setting := range app.Settings {
			if name := strings.TrimPrefix(setting.Name, "spark."); string(setting.Origin) != origin.id {
				continue
			} else if strings.HasSuffix(name, "JavaOptions") {
				settings = append(settings, name)
			} else {
				settings = append(settings, name+" "+setting.Value)
			}
		}
		if settings != nil {
			list = append(list, origin.title+": "+strings.Join(settings, ", ")+".")
		}
	}
	return Block{List: list}
}

func (d *Document) inputs(result *analyzer.Result) {
	var damage []string
	for _, app := range result.Applications {
		for _, damaged := range app.Damage {
			damage = append(damage, damaged.String()+".")
		}
	}
	d.files(result.Inputs, damage)
}

// files accounts for every input: the damaged ones by name, and the rest by count.
func (d *Document) files(inputs analyzer.Inputs, damage []string) {
	const most = 8
	text := "Read " + words.Count(inputs.Files, "file") + "."
	var unread, reasons []string
	for _, skipped := range inputs.Skipped {
		if skipped.Damaged {
			unread = append(unread, skipped.File+": "+skipped.Reason+".")
		} else if !slices.Contains(reasons, skipped.Reason) {
			reasons = append(reasons, skipped.Reason)
		}
	}
	if others := inputs.SkippedCount - inputs.DamagedCount; others > 0 {
		text += fmt.Sprintf(" Skipped %s: %s.", words.Count(others, "file"), cmp.Or(strings.Join(reasons, "; "), "no logs"))
	}
	list := slices.Concat(unread, damage)
	if total := inputs.DamagedCount + len(damage); total > most {
		list = append(list[:most:most], "... and "+words.Number(total-most)+" more; the JSON report has them.")
	}
	d.section("Files", Block{Text: text}, Block{List: list})
}
