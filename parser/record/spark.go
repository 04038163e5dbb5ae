package record

import "time"

// DriverID is the executor id that Spark gives to the driver.
const DriverID = "driver"

// Topic says what a Fact is about, and so which of its fields is set.
type Topic uint8

const (
	JVMStarted      Topic = iota // a JVM began here
	JVMReplaced                  // what follows is from another JVM, whose start is not shown
	JVMUptime                    // Number: nanoseconds that the JVM is known to have lived
	CollectorUsed                // Value
	JavaVersion                  // Value
	HeapMax                      // Number: bytes
	RegionSize                   // Number: bytes
	EffectiveFlags               // Value: the JVM's own list of its -XX flags
	LaunchCommand                // Value: the command line of an executor or a driver
	DriverStarted                // Value: the Spark version
	ExecutorStarted              // Value: the executor id
	DriverActivity               // a line that only a driver writes
	MasterActivity               // a line that only YARN's application master writes
	EventLog                     // the stream is an event log; Value: the Spark version, if stated
	AppID                        // Value
	AppName                      // Value
	AppAttempt                   // Number
	AppEnded                     // the application stopped in an orderly way
	AppFailed                    // a job was aborted
	Property                     // Name, Value: a Spark property
	StorageCapacity              // Number: bytes of this JVM's unified region
	ExecutorHeap                 // Number: bytes
	ExecutorCores                // Number
	ContainerSize                // Number: bytes, overhead included
	NotSpark                     // the log is of MapReduce, Tez or Flink
	UsesPython
	UsesSQL
	CallSite // Value: a place in the user's code
	Host     // Value
	User     // Value
)

// Fact is something that holds for a JVM or its application.
type Fact struct {
	Pos
	At          Instant
	Topic       Topic
	Name, Value string
	Number      int64
}

// BlockChange says what happened to a block.
type BlockChange uint8

const (
	Stored      BlockChange = iota // now in memory, with Bytes
	Dropped                        // left memory
	OnDisk                         // now on disk and not in memory; Bytes may be 0
	Refused                        // did not fit; Bytes is a lower bound
	Hit                            // read from the cache
	Unpersisted                    // every block of the RDD was removed
)

// BlockKind says what a block holds.
type BlockKind uint8

const (
	RDDBlock BlockKind = iota
	BroadcastValue
	BroadcastPiece
	TaskResult
)

// Block is a change in a block manager.
type Block struct {
	Pos
	At        Instant
	Change    BlockChange
	Kind      BlockKind
	ID        int // of the RDD or the broadcast
	Partition int
	Bytes     int64
	Free      int64  // storage memory left; -1 when not stated
	Holder    []byte // host:port or executor id when the driver reports it; empty for this JVM's own
}

// TaskStep says which moment of a task a record describes.
type TaskStep uint8

const (
	TaskRunning  TaskStep = iota // executor: Stage, Index, ID
	TaskFinished                 // executor: Stage, Index, ID, ResultBytes
	TaskFetching                 // executor: ShuffleBytes, if stated
	TaskSpilling                 // executor: SpillBytes
	TaskReported                 // driver: Stage, Executor, Duration
	TaskMeasured                 // event log: everything
	TaskSampled                  // event log: Executor and its sampled peaks, outside any task
)

// Task is a moment in the life of a task.
type Task struct {
	Pos
	At               Instant
	Step             TaskStep
	Stage, Index     int
	ID               int64
	Executor         []byte
	Duration, GCTime time.Duration

	ResultBytes, ShuffleBytes, SpillBytes int64
	ExecutionBytes                        int64 // peak execution memory
	HeapBytes, StorageBytes               int64 // the executor's sampled peaks; 0 when not sampled
}

// Stage announces a stage.
type Stage struct {
	Pos
	At        Instant
	ID, Tasks int
	Name      string
}

// RDD describes a persisted RDD that a stage uses.
type RDD struct {
	Pos
	ID, Partitions        int
	Name, CallSite, Level string
	DataFrame, Python     bool
}

// Executor is the driver's news of an executor joining or leaving.
type Executor struct {
	At       Instant
	ID       string
	Gone     bool
	Reason   []byte // why it is gone, when stated
	Address  string // host:port of its block manager
	Capacity int64  // bytes of its unified region
}

// FailureKind tells apart the ways in which a JVM dies.
type FailureKind uint8

const (
	HeapOOM      FailureKind = iota
	BroadcastOOM             // the driver could not build a broadcast table
	ExecutionOOM             // Spark's execution pool, not the heap
	ArrayOOM
	MetaspaceOOM
	DirectOOM
	ThreadOOM
	OOMExit       // exit code 52: some OutOfMemoryError
	ContainerKill // for physical memory
	VirtualKill   // for virtual memory
	Signalled     // exit code 137 or 143, which proves nothing by itself
	HeartbeatLost
	ResultTooLarge // spark.driver.maxResultSize; Used is the size so far
)

// Failure is an error that has to do with memory.
type Failure struct {
	Pos
	At          Instant
	Kind        FailureKind
	Remote      bool   // it happened in an executor, and the driver tells of it
	Executor    string // which one, when Remote and stated
	Used, Limit int64  // bytes, when stated
}
