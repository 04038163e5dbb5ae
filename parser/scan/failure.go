package scan

import "sparkgc/parser/record"

// Failure texts stand in both Spark's log lines and its event log, so both parsers read them here.

var outOfMemoryTexts = []struct {
	text string
	kind record.FailureKind
}{
	{"Java heap space", record.HeapOOM},
	{"GC overhead limit", record.HeapOOM},
	{"build and broadcast", record.BroadcastOOM},
	{"Unable to acquire", record.ExecutionOOM},
	{"UNABLE_TO_ACQUIRE", record.ExecutionOOM},
	{"spill()", record.ExecutionOOM},
	{"No enough memory for aggregation", record.ExecutionOOM},
	{"not enough memory to build hash", record.ExecutionOOM},
	{"Requested array size", record.ArrayOOM},
	{"Required array", record.ArrayOOM},
	{"Metaspace", record.MetaspaceOOM},
	{"Compressed class space", record.MetaspaceOOM},
	{"PermGen", record.MetaspaceOOM},
	{"irect buffer memory", record.DirectOOM},
	{"native thread", record.ThreadOOM},
}

// OutOfMemory tells what ran out, from the message of an OutOfMemoryError.
func OutOfMemory(message []byte) record.FailureKind {
	message = message[:min(len(message), 200)]
	for _, candidate := range outOfMemoryTexts {
		if Contains(message, candidate.text) {
			return candidate.kind
		}
	}
	if len(message) == 0 || Has(message, ": null") { // How Java's buffers report that they cannot pass 2 GiB.
		return record.ArrayOOM
	}
	return record.OOMExit
}

// LossReason reads why an executor or a task was lost. It reports false for a reason that has
// nothing to do with memory.
func LossReason(reason []byte, failure *record.Failure) bool {
	exitCode := max(IntAfter(reason, "with code "), IntAfter(reason, "xit code "), IntAfter(reason, "Exit status: "))
	virtual := Contains(reason, "beyond virtual") || Contains(reason, "'VIRTUAL'") || Contains(reason, "virtual memory limits")
	switch {
	case Contains(reason, "lang.OutOfMemoryError"), Contains(reason, "SparkOutOfMemoryError"):
		failure.Kind = OutOfMemory(After(reason, "OutOfMemoryError"))
	case virtual, Contains(reason, "virtual memory used") && !Contains(reason, "physical memory"):
		failure.Kind = record.VirtualKill
	case Contains(reason, "memory limit"), Contains(reason, "OOMKilled"):
		failure.Kind = record.ContainerKill
		failure.Used = max(SizeAfter(reason, "limits. "), SizeAfter(reason, "limits.  "), SizeAfter(reason, "usage: "))
		failure.Limit = SizeAfter(reason, "B of ")
	case Contains(reason, "heartbeat timed out"):
		failure.Kind = record.HeartbeatLost
	case exitCode == 52:
		failure.Kind = record.OOMExit
	case exitCode == 137 || exitCode == 143:
		failure.Kind = record.Signalled
	default:
		return false
	}
	return true
}
