package rules

import (
	"time"

	"sparkgc/parser/record"
)

// Every threshold that decides a finding, each with its reason.
const (
	// OverheadWarning follows Spark's own UI, which marks an executor red above 10% of its time in GC.
	OverheadWarning = 0.10
	// At a third, the job takes half as long again as its work needs.
	overheadCritical = 0.33
	// One stretch may hold a heavy phase that is soon over, so it gets more room than a whole life.
	stretchWarning  = 0.33
	stretchCritical = 0.66

	// A heap that grows from its default start goes through up to four Full GCs and then settles.
	frequentFulls = 5
	// Full GCs that take less than this of a life, or of their worst stretch, slow nothing noticeably.
	fullLifeShare    = 0.02
	fullStretchShare = 0.05
	// With a fifth of a life, or half a stretch, in Full GCs the JVM is thrashing.
	fullLifeCritical    = 0.20
	fullStretchCritical = 0.50
	// A log without a clock shows only the mix. Healthy heaps run dozens of young GCs to a full one.
	fullMix = 0.10

	// Shuffle fetches and stage ends wait on the slowest executor, which shows from about here.
	longPauseWarning = 5 * time.Second
	// Half of spark.network.timeout's default, after which the driver gives an executor up.
	longPauseCritical = time.Minute

	// Collections with a harmless cause matter once they alone take half of the overhead allowed.
	benignShare = OverheadWarning / 2
	// A stall stops one thread and not all, but a concurrent collector should have none.
	stallShare = 0.02
	// Shenandoah slows threads a little by design, so its waits are judged as pauses are.
	pacingShare = OverheadWarning

	// Parallel GC collects the whole heap whenever the next promotion might not fit, which in the
	// runs measured begins at 80 to 90% of the old generation.
	crowded = 0.80
	// G1 needs free regions to copy into, and marks without rest well before it is full.
	crowdedRegions = 0.65
	// Something that is half of the live data is what fills the heap.
	dominant = 0.5
	// A cache that overflows also churns the heap with half-built blocks, so a smaller part is enough to blame it.
	contributing = 0.25

	// Some humongous objects are normal. They drive collection when they start a fifth of the pauses.
	humongousPauses = 10
	humongousMix    = 0.20

	// The young generation exists because under a tenth of new objects usually outlives it.
	survival = 0.10
	// A heap that starts at under half of its maximum grows in steps, and Parallel GC pays a Full GC for each.
	smallStart = 0.5

	// Copying needs no kernel time at all. Under this, it is lost in the 10 ms steps of the CPU clock.
	noticeableFaults = 100 * time.Millisecond

	// Spill in a stage that is under a tenth of the job cannot slow it by more than that.
	spillStageShare = 0.10
	// Under this, writing and merging takes about a second on any disk.
	spillBytes = 128 * record.MiB
	// Tasks that hold a third of their execution memory are large enough for their data to be promoted.
	largeTask = 0.33
	// A task with this many times its stage's mean input gains little from more partitions.
	skewRatio = 4

	// Spark's documentation holds broadcasts above this to be large; smaller ones never fill a heap.
	largeBroadcastBytes = 16 * record.MiB

	// A collector runs well with three times the live data; concurrent ones need four.
	roomyHeap, roomyConcurrentHeap = 3, 4
	// Tasks whose data dies young show in no reading of the heap, so each core is granted this much.
	heapPerCore = 256 * record.MiB
	// Resizing is worth its risk when it saves at least half.
	worthShrinking = 0.5
	// A log that stops early shows the job's needs only once it covers this long.
	representative = 5 * time.Minute
	// With fewer collections than this, the heap's low points are luck.
	enoughCollections = 5

	maxEvidence = 3
)
