package synth

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// App describes an invented application on YARN.
type App struct {
	Number    int
	Name      string
	Executors int
	Blocks    int // of 1 MiB, on each executor
	Pauses    int // of each executor
	SickEvery int // every so many executors fill their old generation; 0 for none
}

// Write puts the application's container logs under root.
func (a App) Write(root string) error {
	id := fmt.Sprintf("1798890000000_%04d", a.Number)
	save := func(container int, name string, content *bytes.Buffer) error {
		dir := filepath.Join(root, "application_"+id, fmt.Sprintf("container_%s_01_%06d", id, container))
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), content.Bytes(), 0o666)
	}
	say := func(log *bytes.Buffer, second int, message string) {
		log.WriteString(time.Unix(1798890000+int64(second), 0).UTC().Format("06/01/02 15:04:05 INFO ") + message + "\n")
	}
	var driver bytes.Buffer
	say(&driver, 0, "SparkContext: Running Spark version 3.5.5")
	say(&driver, 0, "SparkContext: Submitted application: "+a.Name)
	for e := 1; e <= a.Executors; e++ {
		var stderr bytes.Buffer
		fmt.Fprintf(&stderr, `Spark Executor Command: "java" "-Xmx4096M" "-verbose:gc" "org.apache.spark.executor.YarnCoarseGrainedExecutorBackend" "--executor-id" "%d" "--cores" "4"`+"\n", e)
		say(&stderr, 2, fmt.Sprintf("Executor: Starting executor ID %d on host node%d", e, e))
		say(&driver, 2, fmt.Sprintf("BlockManagerMasterEndpoint: Registering block manager node%d:7000 with 2004.6 MiB RAM, BlockManagerId(%[1]d, node%[1]d, 7000, None)", e))
		for b := range a.Blocks {
			part, second := b*a.Executors+e-1, 3+b*2*a.Pauses/a.Blocks
			say(&stderr, second, fmt.Sprintf("Executor: Running task %d.0 in stage 1.0 (TID %[1]d)", part))
			say(&stderr, second, fmt.Sprintf("MemoryStore: Block rdd_3_%d stored as values in memory (estimated size 1024.0 KiB, free 1000.0 MiB)", part))
			say(&stderr, second, fmt.Sprintf("BlockManager: Found block rdd_3_%d locally", part))
			say(&stderr, second, fmt.Sprintf("Executor: Finished task %d.0 in stage 1.0 (TID %[1]d). 900 bytes result sent to driver", part))
			say(&driver, second, fmt.Sprintf("BlockManagerInfo: Added rdd_3_%d in memory on node%d:7000 (size: 1024.0 KiB, free: 1000.0 MiB)", part, e))
		}
		if err := save(e+1, "stderr", &stderr); err != nil {
			return err
		}
		if err := save(e+1, "stdout", a.gcLog(e)); err != nil {
			return err
		}
	}
	say(&driver, 2*a.Pauses+4, "SparkContext: Successfully stopped SparkContext")
	return save(1, "stderr", &driver)
}

func (a App) gcLog(executor int) *bytes.Buffer {
	const eden, old = 1048576, 2796544 // KiB
	var log bytes.Buffer
	for i := range a.Pauses {
		at, jitter := 2+2*float64(i), float64((executor*37+a.Number*11+i*101)%997)/997
		if live := 900_000 + 500*i%200_000; a.SickEvery == 0 || executor%a.SickEvery != 0 || i < a.Pauses/3+executor%(a.Pauses/2+1) {
			fmt.Fprintf(&log, "%.3f: [GC (Allocation Failure) [PSYoungGen: %dK->20000K(1223168K)] %dK->%dK(4019712K), %.7f secs]\n",
				at, eden, live+eden, live+20000, 0.01+0.05*jitter)
			continue
		}
		fmt.Fprintf(&log, "%.3f: [Full GC (Ergonomics) [PSYoungGen: %dK->0K(1223168K)] [ParOldGen: %dK->%[3]dK(%dK)] %dK->%[3]dK(4019712K), %.7[6]f secs]\n",
			at, eden, old-9000, old, old-9000+eden, 1.2+0.6*jitter)
	}
	return &log
}
