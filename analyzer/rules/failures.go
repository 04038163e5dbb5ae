package rules

import (
	"fmt"
	"slices"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/words"
	"sparkgc/parser/record"
)

// incidents starts a finding on the side's failures of some kinds. It returns nil when there are none.
func (s *subject) incidents(kinds ...record.FailureKind) (*Finding, []profile.Incident, string) {
	var hit []profile.Incident
	finding := &Finding{Severity: Critical}
	for _, incident := range s.app.Incidents {
		if !s.Holds(incident) || !slices.Contains(kinds, incident.Kind) {
			continue
		}
		if hit = append(hit, incident); len(hit) <= maxEvidence {
			finding.Evidence = append(finding.Evidence, incident.Evidence)
		}
		if incident.JVM != "" && !slices.Contains(finding.JVMs, incident.JVM) {
			finding.JVMs = append(finding.JVMs, incident.JVM)
		}
	}
	switch {
	case len(hit) == 0:
		return nil, nil, ""
	case len(finding.JVMs) > 1 && s.Role == profile.Executor:
		return finding, hit, words.Count(len(finding.JVMs), "executor")
	}
	return finding, hit, words.Capital(profile.NameOf(hit[0].Role, hit[0].JVM))
}

// failingShuffle returns the last stage if it read a shuffle and did not finish.
func (s *subject) failingShuffle() []Need {
	if len(s.app.Stages) == 0 || !s.runsTasks() {
		return nil
	}
	last := slices.MaxFunc(s.app.Stages, func(a, b *profile.Stage) int { return a.ID - b.ID })
	if !last.ReadsShuffle || last.Tasks == 0 {
		return nil
	}
	return []Need{{Want: SmallerTasks, Stage: last, Bytes: s.Heap / int64(s.Cores)}}
}

// results estimates what the tasks of the stage with the largest results send to the driver.
func (s *subject) results() (total int64) {
	for _, stage := range s.app.Stages {
		if stage.Results > 0 {
			total = max(total, int64(float64(stage.ResultBytes)/float64(stage.Results)*float64(max(stage.Tasks, 1))))
		}
	}
	return min(total, record.TiB)
}

var heapOOM = &Rule{
	ID:        "heap-oom",
	Meaning:   "A JVM ran out of heap. The driver's log repeats an executor's error; it is counted once, against the executor.",
	Threshold: `Critical: any "Java heap space", "GC overhead limit exceeded", failure to build a broadcast, or exit code 52 with no other cause.`,
	Fix:       "More heap for the JVM that failed, or less data in each task. On the driver, collect less.",
	check: func(s *subject) *Finding {
		finding, hit, who := s.incidents(record.HeapOOM, record.BroadcastOOM, record.OOMExit)
		if finding == nil {
			return nil
		}
		finding.symptom, finding.Summary = true, who+" ran out of heap"
		need := Need{Want: SurviveOOM, Bytes: s.Heap}
		detail := fmt.Sprintf("OutOfMemoryError in a heap of %s; the job needs more, and the logs cannot say how much.", words.Size(s.Heap))
		switch results := s.results(); {
		case hit[0].Kind == record.BroadcastOOM:
			detail = fmt.Sprintf("A broadcast join's table did not fit the heap of %s.", words.Size(s.Heap))
		case s.Role == profile.Driver && results > s.Heap/16:
			need.Results = results
			detail = fmt.Sprintf("Tasks were sending about %s of serialized results into a heap of %s, as collect() does.",
				words.Size(results), words.Size(s.Heap))
		case hit[0].Kind == record.OOMExit:
			detail = fmt.Sprintf("The logs show an OutOfMemoryError but not its kind; the heap of %s is the usual one.", words.Size(s.Heap))
		}
		finding.Details, finding.Needs = []string{detail}, append(s.failingShuffle(), need)
		return finding
	},
}

var containerKilled = &Rule{
	ID:        "container-killed",
	Meaning:   "YARN or Kubernetes killed a container for its memory use. The excess is outside the heap: native buffers, Python workers, threads.",
	Threshold: `Critical: YARN's "exceeding memory limits" or Kubernetes' OOMKilled. Exit code 137 alone is not enough.`,
	Fix:       "More memory overhead. More heap does not help.",
	check: func(s *subject) *Finding {
		finding, hit, who := s.incidents(record.ContainerKill, record.VirtualKill)
		if finding == nil {
			return nil
		}
		finding.Summary = who + " got killed for using more memory than the container allows"
		worst := slices.MaxFunc(hit, func(a, b profile.Incident) int { return int((a.Used - b.Used) >> 10) })
		detail := "The heap is capped, so the excess lies outside it: native buffers, Python workers or threads."
		if worst.Kind == record.VirtualKill {
			detail = "YARN counted virtual memory, of which a JVM reserves far more than it uses; see yarn.nodemanager.vmem-check-enabled."
		} else if worst.Used > 0 {
			detail = fmt.Sprintf("It used %s of %s. ", words.Size(worst.Used), words.Size(worst.Limit)) + detail
		}
		finding.Details, finding.Needs = []string{detail}, []Need{{Want: MoreOffHeap, Bytes: worst.Used, Limit: worst.Limit}}
		return finding
	},
}

var otherOOM = &Rule{
	ID:        "other-oom",
	Meaning:   "An OutOfMemoryError that is not about the heap: Spark's execution pool, an array's length, class metadata, direct buffers or threads.",
	Threshold: "Critical: any such error.",
	Fix:       "Smaller tasks for the first two; a higher limit for metadata and direct buffers; for threads, the host's process limit.",
	check: func(s *subject) *Finding {
		finding, hit, who := s.incidents(record.ExecutionOOM, record.ArrayOOM, record.MetaspaceOOM, record.DirectOOM, record.ThreadOOM)
		if finding == nil {
			return nil
		}
		kinds := map[record.FailureKind]struct {
			what, detail string
			needs        []Need
		}{
			record.ExecutionOOM: {
				"execution memory", fmt.Sprintf("A task could not get a page of Spark's pool of %s, even after spilling.", words.Size(s.Capacity)),
				append(s.failingShuffle(), Need{Want: SurviveOOM, Bytes: s.Heap}),
			},
			record.ArrayOOM:     {"array length", "One record or block passed 2 GiB, the most a Java array holds; more heap does not help.", s.failingShuffle()},
			record.MetaspaceOOM: {"room for classes", "Class metadata lives outside the heap, under a limit of its own.", []Need{{Want: MoreMetaspace}}},
			record.DirectOOM:    {"direct buffer memory", "Direct buffers live outside the heap; shuffle fetches use them most.", []Need{{Want: MoreDirectMemory}}},
			record.ThreadOOM:    {"threads", "The operating system refused a thread. Look for a thread leak, and at ulimit -u or the pod's pid limit.", nil},
		}
		finding.Summary = who + " ran out of " + kinds[hit[0].Kind].what
		for _, incident := range hit {
			if kind := kinds[incident.Kind]; !slices.Contains(finding.Details, kind.detail) {
				finding.Details, finding.Needs = append(finding.Details, kind.detail), append(finding.Needs, kind.needs...)
			}
		}
		return finding
	},
}

var resultTooLarge = &Rule{
	ID:        "result-too-large",
	Meaning:   "Spark aborted a job because its tasks' results passed spark.driver.maxResultSize.",
	Threshold: "Critical: any such abort.",
	Fix:       "Write the data out instead of collecting it, or raise the limit and the driver's heap together.",
	check: func(s *subject) *Finding {
		finding, hit, _ := s.incidents(record.ResultTooLarge)
		if finding == nil {
			return nil
		}
		total := max(s.results(), hit[0].Used)
		finding.Summary = "A job sent the driver more results than it accepts"
		finding.Details = []string{fmt.Sprintf("The results come to about %s; the limit is %s.", words.Size(total), words.Size(hit[0].Limit))}
		finding.Needs = []Need{{Want: LargerResults, Bytes: total, Limit: hit[0].Limit}}
		return finding
	},
}

var executorLost = &Rule{
	ID:        "executor-lost",
	Meaning:   "An executor was killed by a signal or stopped sending heartbeats, and no log says that memory was the cause.",
	Threshold: "Exit code 137 or 143, or a heartbeat timeout. A warning when a job failed; otherwise information.",
	Fix:       "Read that executor's stdout for an OutOfMemoryError, and its host's kernel log. Preemption and shutdown look the same.",
	check: func(s *subject) *Finding {
		finding, hit, who := s.incidents(record.Signalled, record.HeartbeatLost)
		if finding == nil {
			return nil
		}
		if finding.Severity = Info; s.app.Failed {
			finding.Severity = Warning
		}
		finding.Summary = who + " got lost, and no log blames memory"
		finding.Details = []string{"Exit codes 137 and 143 follow a heap OOM, the kernel's OOM killer, preemption and shutdown alike."}
		if hit[0].Kind == record.HeartbeatLost {
			finding.Details = []string{"Heartbeats stopped, as they do in a long pause, a dead host or a network fault."}
		}
		return finding
	},
}
