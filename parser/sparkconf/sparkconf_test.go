package sparkconf

import (
	"math"
	"slices"
	"testing"

	"sparkgc/parser/record"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{"512m": 512 << 20, "4g": 4 << 30, "1.5G": 3 << 29, "4GiB": 4 << 30, "2 gb": 2 << 30, "100b": 100, "0": 0} {
		if got, err := ParseSize(text, 0); got != want || err != nil {
			t.Errorf("%s: got %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "g", "-1g", "4", "1,5g", "1e3g", "NaN", "4x", "4gg", "99999999p"} {
		if got, err := ParseSize(text, 0); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}

// The wanted figures are what Spark logged as its storage capacity at -Xmx1g.
func TestUnifiedRegion(t *testing.T) {
	for want, layout := range map[float64]Layout{
		366.3: {Collector: record.Parallel},
		393.6: {Collector: record.Parallel, NewRatio: 4},
		408.9: {Collector: record.Parallel, Committed: true},
		413.9: {Collector: record.Serial},
		424.4: {Collector: record.CMS, YoungSize: 166 * record.MiB},
		434.4: {Collector: record.G1},
	} {
		layout.Heap, layout.Fraction = record.GiB, 0.6
		if got := float64(layout.Unified()) / float64(record.MiB); math.Abs(got-want) > 0.5 {
			t.Errorf("%+v: got %.1f MiB, want %.1f", layout, got, want)
		}
	}
}

func TestCommandKeepsOnlyTheUsersOptions(t *testing.T) {
	const backend = " org.apache.spark.executor.YarnCoarseGrainedExecutorBackend --executor-id 3 --cores 4 --app-id application_1700000000000_0001"
	for _, c := range []struct {
		line, want string
		verbatim   bool
	}{
		{`$JAVA_HOME/bin/java -server -XX:ActiveProcessorCount=4 -Xmx2048m '-Dx=a b' -Djava.io.tmpdir=$PWD/tmp -Dspark.a=b -XX:OnOutOfMemoryError='kill %p'` + backend, `"-Dx=a b"`, true},
		{`java -Xmx2g -XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/sun.util.calendar=ALL-UNNAMED --add-opens=java.base/java.time=ALL-UNNAMED` + backend,
			"--add-opens=java.base/java.time=ALL-UNNAMED", true},
		{`java -Xmx2g -XX:+IgnoreUnrecognizedVMOptions '-XX:OnOutOfMemoryError=kill -9 %p'` + backend, `-XX:+IgnoreUnrecognizedVMOptions "-XX:OnOutOfMemoryError=kill -9 %p"`, true},
		{`java -Xmx2g -Xloggc:/logs/application_1700000000000_0001/gc.log` + backend, "-Xloggc:/logs/application_1700000000000_0001/gc.log", false},
	} {
		command, ok := ParseCommand(c.line)
		if !ok || command.Heap != 2*record.GiB || command.Cores != 4 || command.Options.String() != c.want || command.Verbatim != c.verbatim {
			t.Errorf("%s\ngave %+v", c.line, command)
		}
	}
}

func FuzzOptions(f *testing.F) {
	f.Add(`-Xms2g -Dpath=C:\logs "-Dq=say \"x\"" '-Da=b c' -XX:NewRatio=3`)
	f.Add(`"java" "-cp" "x" "-Xmx1024M" "org.apache.spark.executor.CoarseGrainedExecutorBackend" "--cores" "1"`)
	f.Fuzz(func(t *testing.T, text string) {
		options := SplitOptions(text)
		if again := SplitOptions(options.String()); !slices.Equal(again, options) {
			t.Errorf("%q became %q", options, again)
		}
		if command, _ := ParseCommand(text); command.Heap < 0 || options.Number("Xms", "NewRatio") < 0 {
			t.Errorf("a negative size from %q", text)
		}
	})
}
