package sparkconf

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"sparkgc/parser/record"
)

// Command is what the command line of a Spark JVM says.
type Command struct {
	Executor bool
	Driver   bool
	Heap     int64
	Options  Options // the user's own
	// Verbatim is set when Options can be given to Spark again as they are: nothing in them is
	// hidden, or was filled in for this one launch.
	Verbatim   bool
	Cores      int
	AppID      string
	ExecutorID string
}

// ParseCommand reads a launch command. It reports false for one that starts no driver or executor.
func ParseCommand(line string) (Command, bool) {
	words := splitCommand(strings.TrimSpace(line))
	java := slices.IndexFunc(words, func(word string) bool {
		return strings.HasSuffix(word, "java") || strings.HasSuffix(word, "java.exe")
	})
	main := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "org.apache.spark.") })
	if java < 0 || main <= java {
		return Command{}, false
	}
	argument := func(name string) string {
		if i := slices.Index(words[main:len(words)-1], name); i >= 0 {
			return words[main+i+1]
		}
		return ""
	}
	options := Options(slices.Clone(words[java+1 : main]))
	for _, flag := range []string{"-cp", "-classpath"} {
		if i := slices.Index(options, flag); i >= 0 {
			options = slices.Delete(options, i, min(i+2, len(options)))
		}
	}
	// What stands before the heap's size on YARN is the launcher's own (ExecutorRunnable.prepareCommand).
	if heap := slices.IndexFunc(options, func(option string) bool { return FlagName(option) == "Xmx" }); heap > 0 && options[0] == "-server" {
		options = options[heap:]
	}
	class := words[main]
	cores, _ := strconv.ParseInt(argument("--cores"), 10, 16)
	command := Command{
		Executor: strings.HasSuffix(class, "ExecutorBackend"),
		Driver:   strings.HasSuffix(class, ".ApplicationMaster") || strings.HasSuffix(class, ".DriverWrapper") || strings.HasSuffix(class, ".SparkSubmit"),
		Heap:     options.Number("Xmx"), Options: options.withoutSparks(),
		Cores: int(cores), AppID: argument("--app-id"), ExecutorID: argument("--executor-id"),
	}
	if strings.Contains(class, "Kubernetes") { // Its entry point adds -Xms after the user's options.
		command.Options = slices.DeleteFunc(command.Options, func(option string) bool {
			return Options{option}.Number("Xms") == command.Heap
		})
	}
	command.Verbatim = !slices.ContainsFunc(command.Options, func(option string) bool {
		return strings.Contains(option, redactedMark) || strings.Contains(option, "container_") ||
			command.AppID != "" && strings.Contains(option, command.AppID)
	})
	if command.ExecutorID == record.DriverID || strings.HasPrefix(command.ExecutorID, "<") {
		command.ExecutorID = ""
	}
	return command, command.Executor || command.Driver
}

func splitCommand(line string) []string {
	if inner, ok := strings.CutPrefix(line, `"`); ok { // The standalone worker quotes each word, and escapes nothing.
		return strings.Split(strings.TrimSuffix(inner, `"`), `" "`)
	}
	words, _ := shellquote.Split(line) // A line cut inside a quote still has its earlier words.
	return words
}
