package profile

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"sparkgc/parser/record"
	"sparkgc/parser/sparkconf"
)

// Origin says how a setting is known.
type Origin string

const (
	Read     Origin = "read"     // a log states it
	Given    Origin = "given"    // the user stated it
	Inferred Origin = "inferred" // it follows from figures in the logs
	Assumed  Origin = "assumed"  // nothing shows it, so the default is taken
)

// Side is the JVMs that one set of settings governs: the executors, or the driver.
type Side struct {
	Role Role // Driver or Executor
	JVMs []*JVM
	// Worst is the JVM in most trouble, or an empty one when there is none.
	Worst *JVM

	sparkconf.Layout
	Capacity     int64 // of the unified region
	Cores, Count int
	Java         int
	Region       int64
	Origins      Origins

	// Options are the user's own JVM options. They may be replaced only when OptionsKnown.
	Options      sparkconf.Options
	OptionsKnown bool
	// InForce is every option seen, from any source.
	InForce    sparkconf.Options
	Properties sparkconf.Properties
	read       sparkconf.Properties
}

// Origins says how each of a side's settings is known.
type Origins struct{ Heap, Collector, Generations, Fraction, Cores, Count, Options Origin }

// OriginOf says how a property is known.
func (s *Side) OriginOf(key sparkconf.Key) Origin {
	if _, ok := s.read[key]; ok {
		return Read
	}
	if _, ok := s.Properties[key]; ok {
		return Given
	}
	return Assumed
}

// MemoryKey returns the property that sets this side's heap.
func (s *Side) MemoryKey() sparkconf.Key {
	if s.Role == Driver {
		return sparkconf.DriverMemory
	}
	return sparkconf.ExecutorMemory
}

// OptionsKey returns the property that holds this side's JVM options.
func (s *Side) OptionsKey() sparkconf.Key {
	if s.Role == Driver {
		return sparkconf.DriverOptions
	}
	return sparkconf.ExecutorOptions
}

// Title names the side in a sentence.
func (s *Side) Title() string {
	if s.Role == Driver {
		return "driver"
	}
	return "executors"
}

// HasGC reports whether any of the side's GC logs was read.
func (s *Side) HasGC() bool { return slices.ContainsFunc(s.JVMs, (*JVM).HasGC) }

// Holds reports whether an incident happened on this side.
func (s *Side) Holds(incident Incident) bool {
	return (incident.Role == Driver) == (s.Role == Driver)
}

func newSides(app *App, given sparkconf.Properties) (workers, driver *Side) {
	properties := sparkconf.Properties{}
	maps.Copy(properties, given)
	for _, key := range []sparkconf.Key{sparkconf.ExecutorOptions, sparkconf.DriverOptions} {
		app.Names.noteOptions(sparkconf.SplitOptions(given[key]))
	}
	maps.Copy(properties, app.Properties)
	workers = &Side{Role: Executor, Properties: properties, read: app.Properties}
	driver = &Side{Role: Driver, Properties: properties, read: app.Properties}
	for _, jvm := range app.JVMs {
		if jvm.Role == Driver || app.Local && jvm.Role == Unknown {
			driver.JVMs = append(driver.JVMs, jvm)
		} else if !jvm.Master {
			workers.JVMs = append(workers.JVMs, jvm)
		}
	}
	if app.Local {
		driver.settle(app)
		return driver, nil
	}
	workers.settle(app)
	driver.Fraction = workers.Fraction // One setting governs both.
	driver.settle(app)
	return workers, driver
}

func (s *Side) settle(app *App) {
	s.Worst = &JVM{}
	trouble := func(j *JVM) float64 {
		return j.GC.All.Time.Seconds()/max(j.Observed(), StretchLength).Seconds() + j.GC.Stretch.Worst() + float64(btoi(j.HasGC()))
	}
	var facts Facts
	for i, jvm := range s.JVMs {
		if i == 0 || trouble(jvm) > trouble(s.Worst) {
			s.Worst = jvm
		}
	}
	for _, jvm := range append([]*JVM{s.Worst}, s.JVMs...) {
		facts.Command, facts.Java = cmp.Or(facts.Command, jvm.Command), cmp.Or(facts.Java, jvm.Java)
		s.Capacity = cmp.Or(s.Capacity, jvm.StorageCapacity, jvm.Measured.Capacity)
	}
	if s.Role == Executor {
		facts.Command = cmp.Or(facts.Command, app.ExecutorCommand)
		s.Capacity = cmp.Or(s.Capacity, app.reportedCapacity())
	}
	s.Java = sparkconf.JavaRelease(cmp.Or(facts.Java, app.Java))
	s.settleOptions(facts.Command)
	s.settleCollector(app)
	s.settleHeap(app, facts.Command)
	s.settleCounts(app, facts.Command)
	s.Region = cmp.Or(s.Worst.RegionSize, s.InForce.Number("G1HeapRegionSize"), sparkconf.DefaultRegion(s.Heap))
}

func (a *App) reportedCapacity() (capacity int64) {
	for _, log := range a.logs() {
		for id, peer := range log.peers {
			if id != record.DriverID {
				capacity = max(capacity, peer.Capacity)
			}
		}
	}
	return capacity
}

func (s *Side) settleOptions(command *sparkconf.Command) {
	key := s.OptionsKey()
	options, readable := s.Properties.Options(key)
	_, stated := s.read[key]
	switch {
	case readable && stated:
		s.Options, s.OptionsKnown, s.Origins.Options = options, true, Read
	case !stated && s.read[sparkconf.Master] != "": // The event log lists every property that was set.
		s.OptionsKnown, s.Origins.Options = true, Read
	case command != nil && command.Verbatim && s.sameCommands(command):
		s.Options, s.OptionsKnown, s.Origins.Options = command.Options, true, Read
	case readable:
		s.Options, s.OptionsKnown, s.Origins.Options = options, true, Given
	default:
		s.Origins.Options = Assumed
	}
	if command != nil {
		s.InForce = command.Options
	} else if s.InForce = s.Options; s.Role == Executor {
		s.InForce = slices.Concat(s.Properties.DefaultOptions(), s.Options)
	}
	if command == nil && !s.OptionsKnown {
		// The JVM's own list also has what it chose by itself, of which these could be mistaken for the user's.
		s.InForce = slices.DeleteFunc(slices.Clone(s.Worst.Flags), func(flag string) bool {
			name := sparkconf.FlagName(flag)
			return name == "MaxNewSize" && s.Worst.Flags.Number("NewSize") == 0
		})
	}
}

// sameCommands reports whether every JVM got the same options, and so none was filled in for it.
func (s *Side) sameCommands(command *sparkconf.Command) bool {
	return !slices.ContainsFunc(s.JVMs, func(jvm *JVM) bool {
		return jvm.Command != nil && !slices.Equal(jvm.Command.Options, command.Options)
	})
}

func (s *Side) settleCollector(app *App) {
	const firstG1Default, firstJava17Only = 9, 4
	if s.Java == 0 && s.Worst.GC.All.Count > 0 {
		if s.Java = 8; s.Worst.GC.Last.Number > 0 {
			s.Java = firstG1Default
		}
	}
	if s.Java == 0 && app.Release().Major >= firstJava17Only {
		s.Java = 17
	}
	s.Collector, s.Origins.Collector = cmp.Or(s.Worst.Collector, s.InForce.Collector(), s.Worst.Flags.Collector()), Read
	if s.Collector == "" {
		if s.Collector, s.Origins.Collector = record.Parallel, Assumed; s.Java >= firstG1Default {
			s.Collector = record.G1
		}
	}
}

func (s *Side) settleHeap(app *App, command *sparkconf.Command) {
	key, gc := s.MemoryKey(), &s.Worst.GC
	s.NewRatio, s.YoungSize = int(min(s.InForce.Number("NewRatio"), 1000)), s.InForce.Number(sparkconf.YoungSizeFlags[:2]...)
	s.Fraction = cmp.Or(s.Properties.Float(sparkconf.MemoryFraction), s.Fraction, sparkconf.DefaultFraction(app.Release()))
	s.Origins.Fraction = s.OriginOf(sparkconf.MemoryFraction)

	s.Heap, s.Origins.Heap = cmp.Or(s.Worst.StatedHeap(), s.read.Size(key)), Read
	if command != nil {
		s.Heap = cmp.Or(command.Heap, s.Heap)
	}
	if s.Role == Executor {
		s.Heap = cmp.Or(s.Heap, app.ExecutorHeap)
	}
	if s.Heap == 0 {
		s.Heap, s.Origins.Heap = s.Properties.Size(key), Given
	}
	if s.Heap == 0 {
		s.Heap, s.Origins.Heap = s.inferHeap(), Inferred
	}
	if s.Heap == 0 {
		s.Heap, s.Origins.Heap = sparkconf.DefaultHeap, Assumed
	}
	const nearly = 0.85 // Capacities in GC records leave out a survivor space.
	s.Committed = s.InForce.Number(sparkconf.InitialHeapFlags...) >= s.Heap ||
		s.Worst.FromStart() && float64(gc.FirstCapacity) >= nearly*float64(s.Heap)
	s.settleGenerations(command != nil || s.Origins.Options == Read || s.Worst.Flags != nil)
	s.inferFraction()
	s.Capacity = cmp.Or(s.Capacity, s.Unified())
}

// StatedHeap returns the JVM's -Xmx where one of its logs states it, or 0.
func (j *JVM) StatedHeap() int64 {
	if j.Command != nil && j.Command.Heap > 0 {
		return j.Command.Heap
	}
	return cmp.Or(j.HeapMax, j.Flags.Number("MaxHeapSize"))
}

// heapStep is what people choose heaps in multiples of, at least.
func heapStep(heap int64) int64 {
	if heap > 3*record.GiB {
		return 512 * record.MiB
	}
	return 128 * record.MiB
}

// inferHeap works back from Spark's storage capacity, or else from the most that the JVM committed.
func (s *Side) inferHeap() int64 {
	gc := &s.Worst.GC
	committed := gc.HeapCapacity
	if s.Collector.FixedGenerations() && gc.YoungCapacity > 0 {
		committed = max(committed, gc.OldCapacity+gc.YoungCapacity)
	}
	if s.Collector.Concurrent() {
		committed = max(committed, gc.Retained)
	}
	if s.Capacity > 0 {
		const tolerance = 0.015 // Spark prints "2.1 GB".
		for heap := sparkconf.Reserved / heapStep(0) * heapStep(0); heap < 4*(s.Capacity+record.GiB) && heap < record.TiB; heap += heapStep(heap + 1) {
			for _, fixed := range []bool{false, true} {
				layout := s.Layout
				layout.Heap, layout.Committed = heap, fixed
				if heap >= committed && math.Abs(float64(layout.Unified())/float64(s.Capacity)-1) < tolerance {
					return heap
				}
			}
		}
	}
	if committed == 0 && s.Capacity > 0 {
		committed = int64(float64(s.Capacity)/s.Fraction) + sparkconf.Reserved
	}
	step := heapStep(committed)
	return (committed + step - 1) / step * step
}

// settleGenerations trusts the capacities in the log where the options do not explain them.
func (s *Side) settleGenerations(flagsSeen bool) {
	const slack = 1.04
	gc := &s.Worst.GC
	if s.Origins.Generations = Read; !flagsSeen {
		s.Origins.Generations = Assumed
	}
	if !s.Collector.FixedGenerations() || gc.OldCapacity == 0 || gc.OldCapacity >= s.Heap {
		return
	}
	young := s.Young()
	switch {
	case s.Collector == record.CMS && s.NewRatio == 0 && s.YoungSize == 0: // It depends on the number of GC threads.
		young = gc.YoungCapacity * 10 / 9
	case flagsSeen:
		return
	case float64(gc.OldCapacity) > slack*float64(s.Old()), s.Committed:
		young = s.Heap - gc.OldCapacity
	case float64(gc.YoungCapacity) > slack*float64(s.Young()):
		young = gc.YoungCapacity * 8 / 7
	}
	if s.Origins.Generations = Inferred; young > 0 && math.Abs(float64(young)/float64(s.Young())-1) > slack-1 {
		s.YoungSize = young
	}
}

// inferFraction finds spark.memory.fraction from the heap and the capacity that it gave.
func (s *Side) inferFraction() {
	if s.Origins.Fraction != Assumed || s.Capacity == 0 || s.Origins.Heap == Assumed || s.Managed() == 0 {
		return
	}
	const noise = 0.025 // from rounded sizes and survivor spaces
	fraction := float64(s.Capacity-s.Properties.Size(sparkconf.OffHeapSize)) / float64(s.Managed())
	if fraction <= 0 || fraction > 1 {
		return
	}
	if s.Origins.Fraction = Inferred; math.Abs(fraction-s.Fraction) > noise {
		s.Fraction = max(0.05, math.Round(fraction*20)/20)
	}
}

func (s *Side) settleCounts(app *App, command *sparkconf.Command) {
	if s.Role == Driver {
		s.Count, s.Cores, s.Origins.Count, s.Origins.Cores = 1, max(1, s.Worst.Work.Concurrency), Read, Inferred
		return
	}
	s.Cores, s.Origins.Cores = cmp.Or(app.ExecutorCores, s.read.Int(sparkconf.ExecutorCores)), Read
	if command != nil {
		s.Cores = cmp.Or(command.Cores, s.Cores)
	}
	if s.Cores <= 0 {
		s.Cores, s.Origins.Cores = s.Properties.Int(sparkconf.ExecutorCores), Given
	}
	if s.Cores == 0 {
		s.Cores, s.Origins.Cores = app.Work.Concurrency, Inferred
	}
	if s.Cores == 0 {
		s.Cores, s.Origins.Cores = 1, Assumed
	}
	if s.Count, s.Origins.Count = app.mostExecutors(), Read; s.Count == 0 {
		s.Count, s.Origins.Count = s.Properties.Int(sparkconf.ExecutorInstances), s.OriginOf(sparkconf.ExecutorInstances)
	}
	if s.Count == 0 {
		s.Count, s.Origins.Count = s.inferCount(), Inferred
	}
}

// mostExecutors returns the most executors that the driver had at once.
func (a *App) mostExecutors() (most int) {
	for _, log := range a.logs() {
		var lives []Steps
		for id, peer := range log.peers {
			if id != record.DriverID && (peer.Added != 0 || peer.Gone == 0) {
				lives = append(lives, Steps{{peer.Added, 1, 1}}.until(peer.Gone))
			}
		}
		most = max(most, int(sumSteps(lives).Peak()))
	}
	return most
}

// inferCount allows for executors whose logs are missing: the ones at hand ran only part of a stage.
func (s *Side) inferCount() int {
	var seen Work
	for _, jvm := range s.JVMs {
		seen.merge(&jvm.Work)
	}
	var ran, numbered int
	for _, stage := range seen.stages {
		ran, numbered = ran+stage.Done.Count, numbered+stage.Tasks
	}
	if ran == 0 || numbered <= ran {
		return max(1, len(s.JVMs))
	}
	return int(math.Round(float64(len(s.JVMs)) * float64(numbered) / float64(ran)))
}
