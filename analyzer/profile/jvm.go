package profile

import (
	"cmp"
	"slices"
	"time"

	"sparkgc/parser/record"
	"sparkgc/parser/source"
)

// JVM is what is known of one JVM's life, or of the part of it that one log holds. An event log
// takes the same form, with Events set.
type JVM struct {
	ID    string // unique in its application
	Files []string
	Path  string // of its first stream
	Place source.Place
	Facts

	GC         GC
	Work       Work
	Span       Span // of Spark's lines
	Failures   []Failure
	Broadcasts Broadcasts
	Damage     []Damage
	LossReason string
	Measured   Peer // this JVM as the event log saw it

	// Prints identify the logs it was read from, whatever their names, compression or line ends.
	Prints  []uint64
	Records int

	own, reported ledger
	peers         map[string]*Peer // executors, as the driver or the event log tells of them
	undescribed   bool             // there were more RDDs than are described
	described     map[int]*Description
	lost          bool // the driver saw it go
}

// Failure is the first failure of one kind in one JVM.
type Failure struct {
	Kind        record.FailureKind
	Remote      bool
	Executor    string
	At          record.Instant
	Used, Limit int64
	Evidence    Evidence
}

// Damage counts the records in a file that could not be read, for one reason.
type Damage struct {
	File, Reason string
	Count, Line  int // Line is the first
}

// Broadcasts sums up the broadcast values in a JVM.
type Broadcasts struct {
	Largest  int64
	Refused  bool
	Evidence Evidence
}

// Peer is an executor as the driver sees it.
type Peer struct {
	Added, Gone   record.Instant
	Life          time.Duration
	Reason        string // why it is gone
	Address       string
	Capacity      int64
	Tasks         TaskTimes
	GCTime        time.Duration // counted once for each task that it stopped, like Tasks.Time
	Heap, Storage int64         // sampled peaks
	WorstTask     Evidence
	worstGCTime   time.Duration
}

// Description is what the event log says of a persisted RDD.
type Description struct {
	Name, CallSite, Level string
	Partitions, Stages    int
	DataFrame, Python     bool
	Evidence              Evidence
}

// HasGC reports whether a GC log of this JVM was read.
func (j *JVM) HasGC() bool { return j.GC.All.Count > 0 || j.Started }

// HasSpark reports whether the JVM logged anything that only Spark does.
func (j *JVM) HasSpark() bool {
	return j.Role != "" || j.Master || j.Events || j.StorageCapacity > 0 || len(j.Work.stages)+len(j.own.rdds)+len(j.reported.rdds)+len(j.peers) > 0 ||
		slices.ContainsFunc(j.Failures, func(f Failure) bool { return f.Remote })
}

// earlyPause is how young a JVM must be at its first logged pause for the log to count as whole.
const earlyPause = time.Minute

// FromStart reports whether the GC log begins with the JVM.
func (j *JVM) FromStart() bool {
	return j.Started || j.GC.First.Number == 1 || j.GC.First.IsUptime && j.GC.First.Micros < earlyPause.Microseconds()
}

// Age returns how long the JVM is known to have lived, or 0.
func (j *JVM) Age() time.Duration {
	age := max(j.Uptime, j.Span.Length())
	if age == 0 && !j.GC.Last.Timed {
		return j.Measured.Life
	}
	switch last := time.Duration(j.GC.Last.End()) * time.Microsecond; {
	case j.GC.Last.IsUptime:
		age = max(age, last)
	case j.GC.Last.Timed && j.GC.First.Timed && !j.GC.First.IsUptime:
		age = max(age, time.Duration(j.GC.Last.End()-j.GC.First.Micros)*time.Microsecond)
	}
	return age
}

// Observed returns the time that the GC log covers, or 0 when it has no clock.
func (j *JVM) Observed() time.Duration {
	if j.GC.First.Timed && j.GC.Last.IsUptime && !j.FromStart() {
		return max(0, time.Duration(j.GC.Last.End()-j.GC.First.Micros)*time.Microsecond)
	}
	return j.Age()
}

// PausedShare returns the share of its life that the JVM was paused, or 0 when that is unknown.
func (j *JVM) PausedShare() float64 {
	if observed := j.Observed(); observed > 0 {
		return min(1, j.GC.All.Time.Seconds()/observed.Seconds())
	}
	return 0
}

// JudgedShare returns the part of the JVM's life that some pauses took. A life counts as at least
// one stretch, so that a few slow seconds at the start are no emergency.
func (j *JVM) JudgedShare(pauses *Tally) float64 {
	if j.Observed() == 0 {
		return 0
	}
	return pauses.Time.Seconds() / max(j.Observed(), StretchLength).Seconds()
}

// Name is how a sentence refers to the JVM.
func (j *JVM) Name() string { return NameOf(j.Role, j.ID) }

// NameOf is how a sentence refers to a JVM.
func NameOf(role Role, id string) string {
	switch {
	case role == Driver || id == "application master":
		return "the " + id
	case id == "":
		return "an executor"
	case role == Executor:
		return "executor " + id
	}
	return "the JVM of " + id
}

// Cached returns the bytes of RDDs that the JVM held, over time.
func (j *JVM) Cached() Steps { return j.own.total() }

// Seal frees what only the joining of rolled files needs: the size of each block.
func (j *JVM) Seal() {
	for _, l := range []*ledger{&j.own, &j.reported} {
		l.orphans = nil
		for _, h := range l.rdds {
			h.blocks = nil
		}
	}
}

// Merge appends a later log of the same JVM.
func (j *JVM) Merge(later *JVM) {
	for _, file := range later.Files {
		if !slices.Contains(j.Files, file) {
			j.Files = append(j.Files, file)
		}
	}
	j.mergeFacts(&later.Facts)
	j.GC.merge(&later.GC)
	j.Work.merge(&later.Work)
	j.Span.merge(later.Span)
	j.own.merge(&later.own)
	j.reported.merge(&later.reported)
	j.Prints, j.Records, j.Damage = append(j.Prints, later.Prints...), j.Records+later.Records, append(j.Damage, later.Damage...)
	if later.Broadcasts.Largest > j.Broadcasts.Largest {
		j.Broadcasts = later.Broadcasts
	}
	for _, failure := range later.Failures {
		if !j.hasFailure(failure.Kind, failure.Remote, failure.Executor) {
			j.Failures = append(j.Failures, failure)
		}
	}
	for id, peer := range later.peers {
		j.peer(id).merge(peer)
	}
	j.undescribed = j.undescribed || later.undescribed
	for id, description := range later.described {
		j.describe(id, *description)
	}
}

func (j *JVM) hasFailure(kind record.FailureKind, remote bool, executor string) bool {
	for i := range j.Failures { // Searching from the end finds a failure that is being repeated at once.
		if f := &j.Failures[len(j.Failures)-1-i]; f.Kind == kind && f.Remote == remote && f.Executor == executor {
			return true
		}
	}
	return false
}

func (j *JVM) peer(id string) *Peer {
	if j.peers == nil {
		j.peers = map[string]*Peer{}
	}
	if j.peers[id] == nil {
		j.peers[id] = &Peer{}
	}
	return j.peers[id]
}

func (p *Peer) merge(other *Peer) {
	p.Added, p.Gone = cmp.Or(p.Added, other.Added), cmp.Or(p.Gone, other.Gone)
	p.Address, p.Capacity = cmp.Or(p.Address, other.Address), cmp.Or(p.Capacity, other.Capacity)
	p.Reason = cmp.Or(p.Reason, other.Reason)
	p.Tasks.merge(other.Tasks)
	p.GCTime, p.Heap, p.Storage = p.GCTime+other.GCTime, max(p.Heap, other.Heap), max(p.Storage, other.Storage)
	if other.worstGCTime > p.worstGCTime || !p.WorstTask.Found() {
		p.worstGCTime, p.WorstTask = other.worstGCTime, other.WorstTask
	}
}

func (j *JVM) describe(id int, description Description) {
	if known := j.described[id]; known != nil {
		known.Stages += description.Stages
	} else if len(j.described) < 16*MaxRDDs {
		if j.described == nil {
			j.described = map[int]*Description{}
		}
		j.described[id] = &description
	} else {
		j.undescribed = true
	}
}
