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

// Stated reports whether a log or the user said so.
func (o Origin) Stated() bool { return o == Read || o == Given }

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
