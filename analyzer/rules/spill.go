package rules

import (
	"cmp"
	"fmt"
	"slices"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/words"
)

var spill = &Rule{
	ID:      "spill",
	Meaning: "Tasks wrote execution data to disk for lack of memory.",
	Threshold: fmt.Sprintf("Warning when a stage that takes %s of the task time spills %s or more; otherwise information.",
		words.Percent(spillStageShare), words.Size(spillBytes)),
	Fix: "More shuffle partitions, so that each task's share fits. If one task has most of the data, split its key.",
	check: func(s *subject) *Finding {
		work := &s.app.Work
		if !s.runsTasks() || work.Spills.Count == 0 {
			return nil
		}
		finding := &Finding{
			Severity: Info, Evidence: []profile.Evidence{work.Spills.First},
			Summary: fmt.Sprintf("Tasks spilled %s to disk", words.Size(work.Spills.Bytes)),
		}
		for _, stage := range s.app.Stages {
			// A stage without times may be one that never finished.
			heavy := stage.Done.Time == 0 || stage.Done.Time.Seconds() >= spillStageShare*work.Tasks.Time.Seconds()
			if stage.Spills.Bytes < spillBytes || !heavy && work.Spills.Bytes < 2*stage.Spills.Bytes && !s.troubled() {
				continue
			}
			finding.Severity = Warning
			// What a task spilled is all but its last load, which may be as large as any other.
			size := stage.Spills.Largest + min(stage.Spills.Largest, s.Capacity/int64(s.Cores))/2
			finding.Needs = append(finding.Needs, Need{Want: SmallerTasks, Stage: stage, Bytes: size})
			if len(finding.Details) == 0 {
				finding.Details = s.spillDetails(stage)
			}
		}
		if finding.Severity == Warning && s.troubled() {
			finding.because = "each task handles more data than its memory holds"
		}
		return finding
	},
}

func (s *subject) spillDetails(stage *profile.Stage) []string {
	name := "Tasks"
	if stage.ID >= 0 {
		name = fmt.Sprintf("Stage %d, in %s,", stage.ID, words.Count(stage.Tasks, "task"))
	}
	details := []string{fmt.Sprintf("%s spilled %s; a task has %s of execution memory.",
		name, words.Size(stage.Spills.Bytes), words.Size(s.Capacity/int64(s.Cores)))}
	if Skewed(stage) {
		details = append(details, fmt.Sprintf("Its data is skewed: one task read %s, and the average is %s.",
			words.Size(stage.LargestRead), words.Size(stage.ShuffleBytes/int64(stage.Done.Count))))
	}
	return details
}

// Skewed reports whether one task of the stage got far more than its share.
func Skewed(stage *profile.Stage) bool {
	return stage.Done.Count > skewRatio && stage.LargestRead > skewRatio*(stage.ShuffleBytes/int64(stage.Done.Count)) && stage.ShuffleBytes > 0
}

var largeTasks = &Rule{
	ID:      "large-tasks",
	Meaning: "A shuffle has so few partitions that each task builds up a great deal of data, though not enough to spill.",
	Threshold: fmt.Sprintf("Warning when GC is in trouble, a stage that reads a shuffle takes %s of the task time, and the heap holds "+
		"%s of a task's execution memory for each core, beside the cache.", words.Percent(dominant), words.Percent(largeTask)),
	Fix: "More shuffle partitions.",
	check: func(s *subject) *Finding {
		i := slices.IndexFunc(s.app.Stages, func(stage *profile.Stage) bool {
			return stage.ReadsShuffle && stage.Done.Time > 0 && stage.Done.Time.Seconds() >= dominant*s.app.Work.Tasks.Time.Seconds()
		})
		held := cmp.Or(s.load.Live, s.load.Retained) - s.load.Cached - s.load.Broadcast - profile.Baseline
		if !s.runsTasks() || i < 0 || !s.troubled() || s.explained() || float64(held) < largeTask*float64(s.Capacity) {
			return nil
		}
		stage := s.app.Stages[i]
		perTask := held / int64(min(s.Cores, max(1, stage.Tasks)))
		return &Finding{
			Severity: Warning, Summary: "Each task of a shuffle holds a great deal of data", because: "a shuffle has too few partitions",
			Details:  []string{fmt.Sprintf("Stage %d has %s, and each holds about %s.", stage.ID, words.Count(stage.Tasks, "task"), words.Size(perTask))},
			Evidence: []profile.Evidence{s.Worst.GC.All.Longest}, Needs: []Need{{Want: SmallerTasks, Stage: stage, Bytes: perTask}},
		}
	},
}
