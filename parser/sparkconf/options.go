package sparkconf

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sparkgc/parser/record"
)

// Options are JVM options, in order. Of two that set one flag, the later wins.
type Options []string

// SplitOptions splits as Spark's Utils.splitCommandString does. Unlike a shell, it takes a
// backslash as an escape only within double quotes.
func SplitOptions(text string) (options Options) {
	var word strings.Builder
	var quote rune
	inWord, escaped := false, false
	for _, c := range text + " " {
		switch {
		case escaped:
			word.WriteRune(c)
			escaped = false
		case quote == '"' && c == '\\':
			escaped = true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 || !unicode.IsSpace(c):
			word.WriteRune(c)
			inWord = true
		case inWord:
			options, inWord = append(options, word.String()), false
			word.Reset()
		}
	}
	return options
}

// String joins the options so that Spark splits them the same way again.
func (o Options) String() string {
	words := slices.Clone(o)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, `"'`) || strings.ContainsFunc(word, unicode.IsSpace) {
			words[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
		}
	}
	return strings.Join(words, " ")
}

// FlagName returns the flag that an option sets: "NewRatio" for -XX:NewRatio=3, "Xms" for -Xms2g.
func FlagName(option string) string {
	if name, ok := strings.CutPrefix(option, "-XX:"); ok {
		name, _, _ = strings.Cut(strings.TrimLeft(name, "+-"), "=")
		return name
	}
	if strings.HasPrefix(option, "-Xm") && len(option) > len("-Xms") {
		return option[1:len("-Xms")]
	}
	return ""
}

// Setting returns the options that set any of the named flags.
func (o Options) Setting(names ...string) (found Options) {
	for _, option := range o {
		if slices.Contains(names, FlagName(option)) {
			found = append(found, option)
		}
	}
	return found
}

// Number returns the size or count in force for the named flags, or 0.
func (o Options) Number(names ...string) int64 {
	found := o.Setting(names...)
	if found == nil {
		return 0
	}
	last := found[len(found)-1]
	_, value, ok := strings.Cut(last, "=")
	if !ok {
		value = last[len("-Xms"):]
	}
	number, _ := ParseSize(value, 1)
	return number
}

// Off reports whether a boolean flag is turned off.
func (o Options) Off(name string) bool { return slices.Contains(o, "-XX:-"+name) }

// Flag names with several spellings.
var (
	InitialHeapFlags = []string{"Xms", "InitialHeapSize"}
	YoungSizeFlags   = []string{"Xmn", "MaxNewSize", "NewSize"}
)

var collectorFlags = map[string]record.Collector{
	"-XX:+UseSerialGC": record.Serial, "-XX:+UseParallelGC": record.Parallel, "-XX:+UseParallelOldGC": record.Parallel,
	"-XX:+UseConcMarkSweepGC": record.CMS, "-XX:+UseG1GC": record.G1, "-XX:+UseZGC": record.ZGC,
	"-XX:+UseShenandoahGC": record.Shenandoah,
}

// Collector returns the collector that the options ask for, if any.
func (o Options) Collector() (collector record.Collector) {
	for _, option := range o {
		if asked, ok := collectorFlags[option]; ok && !o.Off(FlagName(option)) {
			collector = asked
		}
	}
	return collector
}

// LogsGC reports whether the options turn on GC logging.
func (o Options) LogsGC() bool {
	return slices.ContainsFunc(o, func(option string) bool {
		return option == "-verbose:gc" || strings.HasPrefix(option, "-Xlog:gc") || strings.HasPrefix(option, "-Xloggc") ||
			option == "-XX:+PrintGC" || option == "-XX:+PrintGCDetails"
	})
}

// GCLogging returns the options that turn on GC logging for a Java release.
func GCLogging(release int) Options {
	if release > 8 {
		return Options{"-Xlog:gc*"}
	}
	return Options{"-verbose:gc", "-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps"}
}

// Flag writes -XX:name=value.
func Flag(name string, value int) string { return "-XX:" + name + "=" + strconv.Itoa(value) }

// The packages that JavaModuleOptions opens, from Spark 3.3 to 4.1.
const sparkOpens = " java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio java.util java.util.concurrent" +
	" java.util.concurrent.atomic jdk.internal.ref sun.nio.ch sun.nio.cs sun.security.action sun.util.calendar sun.security.krb5 "

var (
	launcherOptions = []string{
		"-Xmx", "-Dspark", "-Djava.io.tmpdir=", "-Djava.net.preferIPv6Addresses=", "-XX:OnOutOfMemoryError=kill %p",
	}
	moduleOptions = []string{
		"-XX:+IgnoreUnrecognizedVMOptions", "--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED",
		"--sun-misc-unsafe-memory-access=", "-Djdk.reflect.useDirectMethodHandle=false", "-Dio.netty.tryReflectionSetAccessible=true",
		"-Dio.netty.allocator.type=pooled", "-Dio.netty.handler.ssl.defaultEndpointVerificationAlgorithm=NONE", "-Dio.netty.noUnsafe=false",
	}
)

// withoutSparks drops what Spark adds by itself at each launch.
func (o Options) withoutSparks() Options {
	hasModuleBlock := slices.Contains(o, moduleOptions[0]) && slices.Contains(o, "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED")
	return slices.DeleteFunc(slices.Clone(o), func(option string) bool {
		begins := func(prefix string) bool { return strings.HasPrefix(option, prefix) }
		if opened, ok := strings.CutPrefix(option, "--add-opens="); ok && hasModuleBlock {
			_, opened, _ = strings.Cut(strings.TrimSuffix(opened, "=ALL-UNNAMED"), "/")
			return strings.Contains(sparkOpens, " "+opened+" ")
		}
		return slices.ContainsFunc(launcherOptions, begins) || hasModuleBlock && slices.ContainsFunc(moduleOptions, begins)
	})
}
