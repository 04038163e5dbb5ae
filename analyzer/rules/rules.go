// Package rules turns measurements into findings, and findings into needs. It names no settings.
package rules

import (
	"cmp"
	"slices"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/words"
)

// ID names a kind of finding.
type ID string

// The ids that other packages ask for.
const (
	LongPause ID = "long-pause"
	Humongous ID = "humongous-allocation"
	NoGCLog   ID = "no-gc-log"
)

// Severity says how much a finding matters.
type Severity string

const (
	Info     Severity = "info"
	Warning  Severity = "warning"
	Critical Severity = "critical"
	// OK and Undecided describe an application without a warning.
	OK        Severity = "ok"
	Undecided Severity = "unknown"
)

// Rank orders severities, worst highest.
func (s Severity) Rank() int {
	return slices.Index([]Severity{OK, Info, Undecided, Warning, Critical}, s)
}

// Rule is one kind of finding, with its manual entry.
type Rule struct {
	ID        ID
	Meaning   string
	Threshold string
	Fix       string
	// check returns nil when the side does not show it.
	check func(*subject) *Finding
}

// All lists the rules. Symptoms come first, worst first; then causes, most telling first.
var All = []*Rule{
	heapOOM, containerKilled, otherOOM, resultTooLarge, highGCOverhead, frequentFullGC, allocationStall, longPause, executorLost,
	explicitGC, metaspaceGC, oversizedCache, largeBroadcast, humongousAllocation, spill, largeTasks, fullOldGeneration,
	prematurePromotion, smallInitialHeap, pageFaults, unusedCache, overProvisioned, noGCLog,
}

// Find returns the rule with the given id, or nil.
func Find(id ID) *Rule {
	if i := slices.IndexFunc(All, func(rule *Rule) bool { return rule.ID == id }); i >= 0 {
		return All[i]
	}
	return nil
}

// IsFailure reports whether a finding stands for an error, as opposed to a figure over a threshold.
func IsFailure(id ID) bool {
	return slices.Contains([]ID{heapOOM.ID, containerKilled.ID, otherOOM.ID, resultTooLarge.ID}, id)
}

// Finding is one thing that the logs show about the executors or the driver.
type Finding struct {
	ID       ID
	Severity Severity
	Side     *profile.Side
	JVMs     []string
	// Summary is a sentence without its full stop; Details are whole sentences with the figures.
	Summary  string
	Details  []string
	Evidence []profile.Evidence
	Needs    []Need

	// symptom marks GC trouble that a cause can explain, and because is a cause's clause for that.
	symptom bool
	because string
}

// IsCause reports whether the finding explains GC trouble.
func (f *Finding) IsCause() bool { return f.because != "" && f.Severity != Info }

// subject is one side of an application, as the rules see it.
type subject struct {
	app *profile.App
	*profile.Side
	load  profile.Load
	found []*Finding
}

// Check runs every rule on every side, and returns the findings worst first.
func Check(app *profile.App) (findings []*Finding) {
	for _, side := range app.Sides() {
		s := &subject{app: app, Side: side, load: side.Load(app)}
		for _, rule := range All {
			if finding := rule.check(s); finding != nil {
				finding.ID, finding.Side = rule.ID, side
				finding.Evidence = slices.DeleteFunc(finding.Evidence, func(e profile.Evidence) bool { return !e.Found() })
				s.found = append(s.found, finding)
			}
		}
		findings = append(findings, s.found...)
	}
	slices.SortStableFunc(findings, func(a, b *Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	return findings
}

// Verdict returns the application's severity.
func Verdict(app *profile.App, findings []*Finding) Severity {
	if len(findings) > 0 && findings[0].Severity != Info {
		return findings[0].Severity
	}
	// A driver's GC log alone is judged, but not while executors are known to exist unseen.
	judged := app.Workers
	if len(judged.JVMs) == 0 && app.Driver != nil && judged.Origins.Count != profile.Read {
		judged = app.Driver
	}
	if !slices.ContainsFunc(judged.JVMs, func(jvm *profile.JVM) bool { return jvm.HasGC() && (jvm.Observed() > 0 || jvm.Started) }) {
		return Undecided
	}
	return OK
}

func (s *subject) runsTasks() bool { return s.Side == s.app.Workers }

// troubled reports whether a symptom found so far is a warning or worse.
func (s *subject) troubled() bool {
	return slices.ContainsFunc(s.found, func(f *Finding) bool { return f.symptom && f.Severity != Info })
}

// explained reports whether a cause has been found for the side's symptoms.
func (s *subject) explained() bool {
	return slices.ContainsFunc(s.found, (*Finding).IsCause)
}

func (s *subject) has(rule ID) bool {
	return slices.ContainsFunc(s.found, func(f *Finding) bool { return f.ID == rule })
}

// causeSeverity is Warning for something that explains real trouble, and Info otherwise.
func (s *subject) causeSeverity() Severity {
	if s.troubled() {
		return Warning
	}
	return Info
}

// worst returns the JVMs whose score is above 0, highest first.
func (s *subject) worst(score func(*profile.JVM) float64) []*profile.JVM {
	hit := slices.DeleteFunc(slices.Clone(s.JVMs), func(jvm *profile.JVM) bool { return score(jvm) <= 0 })
	slices.SortStableFunc(hit, func(a, b *profile.JVM) int { return cmp.Compare(score(b), score(a)) })
	return hit
}

// about starts a finding on some JVMs, with a line from each of the first few.
func about(jvms []*profile.JVM, evidence func(*profile.JVM) profile.Evidence) *Finding {
	finding := &Finding{}
	for i, jvm := range jvms {
		if finding.JVMs = append(finding.JVMs, jvm.ID); i < maxEvidence {
			finding.Evidence = append(finding.Evidence, evidence(jvm))
		}
	}
	return finding
}

// who names some of the side's JVMs, and returns the verb that goes with them.
func (s *subject) who(jvms []*profile.JVM) (name, was string) {
	noun := "executor"
	if jvms[0].Role != profile.Executor {
		noun = "JVM"
	}
	switch {
	case len(jvms) == 1:
		return words.Capital(jvms[0].Name()), "was"
	case len(jvms) == len(s.JVMs):
		return words.Capital(noun) + "s", "were"
	}
	return words.Number(len(jvms)) + " of " + words.Count(len(s.JVMs), noun), "were"
}

// room names where long-lived data must fit.
func (s *subject) room() string {
	if s.Collector.FixedGenerations() {
		return "the old generation"
	}
	return "the heap"
}
