package sparkconf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sparkgc/parser/record"
)

// Key names a Spark property.
type Key string

// The properties that diagnosis or advice rests on. No other is kept.
const (
	ExecutorMemory     Key = "spark.executor.memory"
	ExecutorCores      Key = "spark.executor.cores"
	ExecutorInstances  Key = "spark.executor.instances"
	ExecutorOverhead   Key = "spark.executor.memoryOverhead"
	ExecutorOptions    Key = "spark.executor.extraJavaOptions"
	DriverMemory       Key = "spark.driver.memory"
	DriverOptions      Key = "spark.driver.extraJavaOptions"
	DriverOverhead     Key = "spark.driver.memoryOverhead"
	MaxResultSize      Key = "spark.driver.maxResultSize"
	MemoryFraction     Key = "spark.memory.fraction"
	OffHeapSize        Key = "spark.memory.offHeap.size"
	OverheadFactor     Key = "spark.executor.memoryOverheadFactor"
	Serializer         Key = "spark.serializer"
	Parallelism        Key = "spark.default.parallelism"
	ShufflePartitions  Key = "spark.sql.shuffle.partitions"
	AdaptiveEnabled    Key = "spark.sql.adaptive.enabled"
	AdvisorySize       Key = "spark.sql.adaptive.advisoryPartitionSizeInBytes"
	DynamicAllocation  Key = "spark.dynamicAllocation.enabled"
	CoresMax           Key = "spark.cores.max"
	Master             Key = "spark.master"
	PeriodicGC         Key = "spark.cleaner.periodicGC.interval"
	executorDefaults   Key = "spark.executor.defaultJavaOptions"
	legacyYarnOverhead Key = "spark.yarn.executor.memoryOverhead"
)

// Kryo is the value of Serializer that selects Kryo.
const Kryo = "org.apache.spark.serializer.KryoSerializer"

var (
	mebibyteKeys = []Key{ExecutorMemory, ExecutorOverhead, DriverMemory, DriverOverhead, MaxResultSize, legacyYarnOverhead}
	byteKeys     = []Key{OffHeapSize, AdvisorySize}
	countKeys    = []Key{ExecutorCores, ExecutorInstances, Parallelism, CoresMax}
	textKeys     = []Key{
		ExecutorOptions, DriverOptions, MemoryFraction, OverheadFactor, Serializer, ShufflePartitions,
		AdaptiveEnabled, DynamicAllocation, Master, PeriodicGC, executorDefaults,
	}
)

// Properties holds the settings that are known.
type Properties map[Key]string

// Set keeps value if key matters here, and refuses a value that Spark would refuse.
func (p Properties) Set(key Key, value string) (err error) {
	value = strings.TrimSpace(value)
	switch {
	case slices.Contains(mebibyteKeys, key), slices.Contains(byteKeys, key):
		_, err = ParseSize(value, 1)
	case slices.Contains(countKeys, key):
		if count, _ := strconv.ParseInt(value, 10, 32); count < 0 || count == 0 && value != "0" {
			err = fmt.Errorf("%q is not a whole number", value)
		}
	case key == MemoryFraction, key == OverheadFactor:
		if share, _ := strconv.ParseFloat(value, 64); !(share > 0 && (share <= 1 || key == OverheadFactor && share < 100)) {
			err = fmt.Errorf("%q is not a fraction such as 0.6", value)
		}
	case !slices.Contains(textKeys, key):
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	p[key] = value
	return nil
}

// Size returns a property in bytes, or 0.
func (p Properties) Size(key Key) int64 {
	unit := record.MiB
	if slices.Contains(byteKeys, key) {
		unit = 1
	}
	if key == ExecutorOverhead && p[key] == "" {
		key = legacyYarnOverhead
	}
	size, _ := ParseSize(p[key], unit)
	return size
}

// Int returns a property as a count, or 0.
func (p Properties) Int(key Key) int {
	count, _ := strconv.ParseInt(p[key], 10, 32)
	return int(count)
}

// Float returns a property as a number, or 0.
func (p Properties) Float(key Key) float64 {
	number, _ := strconv.ParseFloat(p[key], 64)
	return number
}

// redactedMark is what Spark writes in place of a whole value that it holds to be secret.
const redactedMark = "(redacted)"

// Options returns the JVM options that the user set in key, and whether they could be read.
func (p Properties) Options(key Key) (Options, bool) {
	value, set := p[key]
	if !set || strings.Contains(value, redactedMark) {
		return nil, false
	}
	return SplitOptions(value).withoutSparks(), true
}

// DefaultOptions returns the options that an administrator puts before the executors' own.
func (p Properties) DefaultOptions() Options { return SplitOptions(p[executorDefaults]) }

// SecretWords is a pattern for the names of things that must not be shown. It is wider than
// Spark's own spark.redaction.regex, as a needless mask costs little.
const SecretWords = `secret|passw|passphrase|pwd|token|credential|creds|key|auth|signature|cookie|jaas|sas|pass`

// IsSecretName reports whether a property or option of this name may hold a secret.
func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	for word := range strings.SplitSeq(SecretWords, "|") {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}
