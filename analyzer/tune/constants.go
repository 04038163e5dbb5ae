package tune

import "sparkgc/parser/record"

const perMiB = 1e-3 / float64(record.MiB) // one millisecond for each MiB, in seconds a byte

// The model's constants. Costs are multiples of what the job's own collector spends on copying a
// byte, which carries both the machine's speed and how fine-grained the data is.
const (
	// Copying graphs of small objects measures 1.0 to 2.0, and arrays 0.3 to 0.5.
	typicalCopyCost, leastCopyCost, mostCopyCost = 1.25 * perMiB, 0.3 * perMiB, 2 * perMiB
	denseBelow                                   = 0.65 * perMiB

	kryoWriteCost, kryoReadCost = 2.5, 0.9
	javaSerializationCost       = 6.0
	// A block that is refused was built in part, and the collector copied that part.
	unrollCost = 2.0
	// Spark measures a block of objects about a hundred times as it builds it, whatever its size.
	// That takes as long as copying this much.
	sizingBytes = float64(40 * record.MiB)
	// Without task times, computing a block again is taken to cost clearly more than reading it back.
	unknownMissCost = 8.0
	diskCost        = 2 * perMiB // 500 MB/s
	// Fewer tasks than this give no usable mean from logs stamped in whole seconds.
	enoughTasks = 8

	// Spark's tuning guide puts objects at 2 to 5 times their serialized size.
	serializedShrink = 2.5
	// Data that stays is copied to a survivor space and then promoted.
	tenuringCopies = 2.0
	// A Full GC marks and moves a byte in about the time that a young one copies it.
	fullGCCost = 0.8

	// How much larger than the live data its room must be. Parallel GC needs space for the next
	// promotion; CMS also fragments; G1 needs regions to copy into; ZGC and Shenandoah must finish
	// a cycle while the job allocates.
	compactingMargin, cmsMargin, g1Margin, concurrentMargin = 1.35, 1.5, 1.45, 2.2
	// A concurrent collector that falls behind gets half as much heap again, and more by as much as
	// its stalls held allocation down, since that is the rate which it must then keep up with.
	leastStallGrowth, mostStallGrowth = 1.5, 2.5
	// Tasks' data that has filled its room may have been about to grow further.
	growthAllowance = 1.25
	// Blocks are whole and sizes are estimates, so the last tenth of storage memory is not counted on.
	storageUse = 0.9
	// Above this, what Spark does not manage has no room for error.
	highestFraction = 0.8
	// A cache that cannot fit anyway may be held down to this, to leave the old generation room.
	lowestFraction  = 0.3
	highestNewRatio = 5

	// A task should use a fraction of its execution memory: skew needs room, and small tasks' data dies young.
	taskShare = 6
	// Below this a task's own overhead, some 10 ms, outweighs its work.
	smallestTask = 16 * record.MiB

	// After an OOM the need is unknown. The heap is doubled, and small heaps, where Spark's own
	// share weighs most and a second failure costs more than memory, get up to this much on top.
	oomExtra = 2 * record.GiB
	// Reading a broadcast back holds its bytes and the serializer's table of objects beside the value,
	// and the driver's figure is a lower bound where it stopped measuring.
	unbuiltBroadcastRoom = 3
	// Results grow by up to this much when the driver turns them back into objects.
	resultGrowth = 5

	// Each change must win this much to earn its place, and an edit of code three times that.
	changeCost = 0.015
	// Leaving a need unmet is worse than doubling the memory, and not as bad as tripling it.
	unmetCost, overflowOnDiskCost = 1.6, 1.25
	// Pauses count beyond their time, as they stall the other executors' fetches too.
	pauseWeight = 0.25
	// A flag for a harmless pause earns its place when that pause is this much of all that will remain.
	worthAFlag = 0.05
	// Touching the heap first delays an executor's start by 0.2 to 2 s a GiB, so it must do more, and
	// is not advised above this size.
	worthTouching, mostTouched = 0.15, 8 * record.GiB
	// An old generation that stays empty is touched for nothing. Past this, the start loses more than the tasks win.
	mostTouchedInVain = record.GiB
	// A collector that stops for Full GCs is advised only where one would take under this many seconds.
	tolerableFullGC = 5.0
	// G1 still works well with this many regions.
	fewestRegions = 128
	// Spark loads 50 to 200 MiB of classes. The flag is a threshold and reserves nothing.
	metaspaceThreshold = 256 * record.MiB
)
