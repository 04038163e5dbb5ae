package tune

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"sparkgc/analyzer/profile"
	"sparkgc/analyzer/rules"
	"sparkgc/analyzer/words"
	"sparkgc/parser/record"
	"sparkgc/parser/sparkconf"
)

// setFlag adds a JVM option and removes the ones that set the replaced flags.
func (s *solver) setFlag(option, old, why string, answers []rules.ID, replaced ...string) {
	if slices.Contains(s.side.InForce, option) && len(s.side.InForce.Setting(replaced...)) <= 1 {
		return
	}
	s.flags.Add = append(s.flags.Add, option)
	s.removeFlags(replaced...)
	name := sparkconf.FlagName(option)
	_, value, hasValue := strings.Cut(option, "=")
	if !hasValue {
		if value = strings.TrimPrefix(option, "-"+name); value == option {
			value = "on"
		}
	}
	s.noteFlag(name, old, value, why, answers)
}

func (s *solver) noteFlag(name, old, value, why string, answers []rules.ID) {
	s.plan.Changes = append(s.plan.Changes, Change{Key: s.side.OptionsKey(), Setting: name, Old: old, New: value, Why: why, Answers: answers})
}

func (s *solver) removeFlags(names ...string) {
	for _, option := range s.side.InForce.Setting(names...) {
		if !slices.Contains(s.flags.Remove, option) {
			s.flags.Remove = append(s.flags.Remove, option)
		}
	}
}

// writeFlags gives the options' whole new value only where pasting it would lose nothing.
func (s *solver) writeFlags() {
	if len(s.flags.Add)+len(s.flags.Remove) == 0 {
		return
	}
	s.plan.Flags = append(s.plan.Flags, s.flags)
	kept := slices.DeleteFunc(slices.Clone(s.side.Options), func(option string) bool { return slices.Contains(s.flags.Remove, option) })
	if value := append(kept, s.flags.Add...).String(); s.side.OptionsKnown && (s.limits.Printable == nil || s.limits.Printable(value)) {
		s.plan.Conf[s.side.OptionsKey()] = value
	}
	for _, option := range s.side.Properties.DefaultOptions().Setting(sparkconf.YoungSizeFlags...) {
		if slices.Contains(s.flags.Remove, option) {
			s.note("Remove " + option + " from spark.executor.defaultJavaOptions, where it would still override NewRatio.")
		}
	}
}

// chooseCollector changes the collector in the two cases where that clearly wins.
func (s *solver) chooseCollector() {
	var flag, why string
	side := *s.side
	switch long := slices.IndexFunc(s.needs, func(n need) bool { return n.ID == rules.LongPause && n.Severity == rules.Critical }); {
	case side.Collector == record.Serial && side.Cores > 1 && s.wants(rules.LessGC):
		side.Collector, flag = record.Parallel, "-XX:+UseParallelGC"
		why = fmt.Sprintf("Serial GC collects with one of the %d cores while the others wait.", side.Cores)
	case side.Collector == record.Parallel && side.Origins.Collector == profile.Read && long >= 0 && side.Java >= 8:
		side.Collector, flag = record.G1, "-XX:+UseG1GC"
		why = "One Full GC of this heap can outlast Spark's timeouts; G1 cleans the old generation in short pauses."
	default:
		return
	}
	// Turning the old one off by name also covers options set where the user cannot remove them.
	for _, option := range s.side.InForce {
		if (sparkconf.Options{option}).Collector() != "" {
			s.flags.Remove = append(s.flags.Remove, option)
		}
	}
	if old := map[record.Collector]string{record.Serial: "UseSerialGC", record.Parallel: "UseParallelGC"}[s.side.Collector]; !s.side.OptionsKnown ||
		s.side.Properties.DefaultOptions().Collector() != "" {
		s.flags.Add = append(s.flags.Add, "-XX:-"+old)
	}
	s.flags.Add = append(s.flags.Add, flag)
	s.noteFlag("collector", s.side.Collector.Title(), side.Collector.Title(), why, s.answers(rules.LessGC))
	s.chosen.Collector = side.Collector
}

// tuneG1 frees the young generation, sizes the regions and sets when marking starts.
func (s *solver) tuneG1() {
	if s.chosen.Collector != record.G1 || !s.troubled() {
		return
	}
	pins := append([]string{"NewRatio"}, sparkconf.YoungSizeFlags...)
	if pinned := s.side.InForce.Setting(pins...); pinned != nil && (s.wants(rules.LessGC) || s.chosen.Heap < s.side.Heap) {
		s.removeFlags(pins...)
		s.noteFlag(sparkconf.FlagName(pinned[0]), pinned[0], "removed", "It pins G1's young generation, which otherwise follows the load.", s.memoryAnswers())
	}
	if s.wants(rules.LargerRegions) && s.wants(rules.LessGC) {
		s.enlargeRegions()
	}
	// From JDK 9 on, G1 finds this threshold by itself.
	const defaultThreshold, headroom, highest, flag = 45, 10, 75, "InitiatingHeapOccupancyPercent"
	present := int(s.side.InForce.Number(flag))
	if present == 0 {
		present = defaultThreshold
	}
	live := int(100 * s.chosen.demand.live(s.chosen.Layout) / s.chosen.Heap)
	if wanted := min(highest, (live+headroom+4)/5*5); s.side.Java <= 8 && live > present && wanted > present && !s.wants(rules.SurviveOOM) {
		s.setFlag(sparkconf.Flag(flag, wanted), strconv.Itoa(present),
			fmt.Sprintf("Live data is %d%% of the heap. With the threshold below that, G1 marks without rest.", live), s.memoryAnswers(), flag)
	}
}

// enlargeRegions takes the largest size that leaves enough regions, as logs do not give the objects' size.
func (s *solver) enlargeRegions() {
	region := min(sparkconf.MaxRegion, int64(1)<<(bits.Len64(uint64(max(1, s.chosen.Heap/fewestRegions)))-1))
	if region <= s.side.Region {
		if s.each(rules.LargerRegions)[0].Severity != rules.Info {
			s.unmet(fmt.Sprintf("G1's regions are as large as this heap allows. Split the objects of over %s, or use Parallel GC, which has no such limit.",
				words.Size(s.side.Region/2)))
		}
		return
	}
	s.setFlag("-XX:G1HeapRegionSize="+sparkconf.FormatSize(region), sparkconf.FormatSize(s.side.Region),
		fmt.Sprintf("Objects under %s become ordinary ones, and the heap still has %d regions.", words.Size(region/2), s.chosen.Heap/region),
		s.answers(rules.LargerRegions), "G1HeapRegionSize")
}

func (s *solver) metadataFlag(prefix string) string {
	if s.side.Java > 0 && s.side.Java < 8 {
		return prefix + "PermSize"
	}
	return prefix + "MetaspaceSize"
}

// quietHarmlessPauses removes collections that no full heap caused. remaining is the pause time,
// in seconds, that the rest of the plan is expected to leave.
func (s *solver) quietHarmlessPauses(tuning bool, remaining float64) {
	for _, n := range s.each(rules.NoMetadataGC) {
		name := s.metadataFlag("")
		present, limit := s.side.InForce.Number(name), s.side.InForce.Number(s.metadataFlag("Max"))
		size := max(metaspaceThreshold, 2*present)
		if limit > 0 && !s.wants(rules.MoreMetaspace) {
			size = min(size, limit)
		}
		worthIt := n.Severity != rules.Info || tuning && remaining > 0 && n.Time.Seconds() >= worthAFlag*remaining
		if worthIt && size > present && name == "MetaspaceSize" {
			s.setFlag("-XX:"+name+"="+sparkconf.FormatSize(size), sparkconf.FormatSize(max(present, 21*record.MiB)),
				"Loading classes then causes no collections, which took "+words.Duration(n.Time)+".", s.answers(rules.NoMetadataGC), name)
		}
	}
	for _, n := range s.each(rules.NoExplicitGC) {
		answers, took := s.answers(rules.NoExplicitGC), words.Duration(n.Time)
		switch collector := s.chosen.Collector; {
		case n.Severity == rules.Info:
		case s.side == s.app.Workers:
			s.setFlag("-XX:+DisableExplicitGC", "off", "System.gc() then does nothing; it took "+took+".", answers, "DisableExplicitGC")
			s.note("Java frees unused direct buffers through System.gc(). If direct buffer memory then runs out, remove the call from the code instead.")
		case collector == record.G1 || collector == record.CMS:
			s.setFlag("-XX:+ExplicitGCInvokesConcurrent", "off", "Spark's clean-up still works, without the "+took+" of Full GCs.", answers, "ExplicitGCInvokesConcurrent")
		default:
			s.set(sparkconf.PeriodicGC, s.side.Properties[sparkconf.PeriodicGC], "60min", "Spark's cleaner calls System.gc() at this interval; it took "+took+".", answers)
		}
	}
}

// turnOnLogging serves the driver too when the executors need it, so that the next run shows both.
func (s *solver) turnOnLogging(wanted bool) {
	if !wanted || s.side.HasGC() || s.side.InForce.LogsGC() {
		return
	}
	why := "The next run's logs will then show the heap. It costs next to nothing."
	flags := sparkconf.GCLogging(s.side.Java)
	if s.side.Java == 0 { // These two work on every JDK.
		flags, why = flags[:2], why+" On JDK 8, add -XX:+PrintGCTimeStamps."
	}
	s.flags.Add = append(s.flags.Add, flags...)
	s.noteFlag("GC logging", "off", "on", why, []rules.ID{rules.NoGCLog})
}
