package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"github.com/klauspost/compress/snappy/xerial"
	"github.com/klauspost/compress/zstd"

	"sparkgc/cmd/internal/synth"
	"sparkgc/parser/codec"
)

const megabyte = 1_000_000

type sample struct {
	name, archive, member string
	gc                    bool
}

var samples = []sample{
	{"Parallel, JDK 8", "cache-overflow/logs", "app*/0/stdout", true},
	{"CMS, JDK 8", "cache-cms/logs", "app*/0/stdout", true},
	{"G1, JDK 8", "cache-g1-jdk8/logs", "app*/0/stdout", true},
	{"G1, unified", "cache-g1-spark4/logs", "app*/0/stdout", true},
	{"Event log", "cache-overflow/events", "app*", false},
	{"Executor log", "cache-overflow/logs", "app*/0/stderr", false},
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (s sample) read() []byte {
	packed := must(os.ReadFile("testdata/runs/" + s.archive + ".tar.gz"))
	for archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(packed)))); ; {
		if must(path.Match(s.member, must(archive.Next()).Name)) {
			return must(io.ReadAll(archive))
		}
	}
}

func (b *bench) file(name string, write func(io.Writer) error) string {
	file := must(os.Create(filepath.Join(b.dir, name)))
	check(cmp.Or(write(file), file.Close()))
	return file.Name()
}

func (b *bench) grown(s sample, size int64) string {
	return b.file("log", func(w io.Writer) error { return synth.Grow(w, s.read(), size) })
}

func (b *bench) logs() {
	fmt.Println("| 100 MB of | Time | Memory | md5sum | Peer | Ratio |")
	for _, s := range samples {
		log := b.grown(s, 100*megabyte)
		own, peer := b.sparkgc(b.Runs, "--format", "json", log), " | "
		if b.Peer != "" && s.gc {
			other := best(min(b.Runs, 3), nil, "sh", "-c", "exec "+b.Peer, "peer", log)
			peer = fmt.Sprintf("%.2f s, %d MiB | %.0fx", other.Seconds(), other.mebibytes, other.Seconds()/own.Seconds())
		}
		fmt.Printf("| %s | %s | %.3f s | %s |\n", s.name, own, best(b.Runs, nil, "md5sum", log).Seconds(), peer)
	}
}

// wrappers are the forms made here; gzip, tar, zip and bzip2 come from their own programs.
var wrappers = []struct {
	name string
	wrap func(log []byte) []byte
}{
	{"zstd", func(log []byte) []byte { return must(zstd.NewWriter(nil)).EncodeAll(log, nil) }},
	{"lz4", codec.EncodeLZ4Blocks},
	{"snappy", func(log []byte) []byte { return xerial.Encode(nil, log) }},
	{"yarn logs", func(log []byte) []byte {
		return append([]byte("Container: container_1798890000000_0001_01_000002 on node_8041\nLogType:stdout\nLogContents:\n"), log...)
	}},
	{"CRI", eachLine(func(line []byte) []byte { return append([]byte("2027-01-02T12:00:00.123456789Z stdout F "), line...) })},
	{"Docker JSON", eachLine(func(line []byte) []byte {
		return fmt.Appendf(nil, `{"log":%s,"stream":"stdout","time":"2027-01-02T12:00:00.123456789Z"}`+"\n", must(json.Marshal(string(line))))
	})},
}

func eachLine(wrap func([]byte) []byte) func([]byte) []byte {
	return func(log []byte) (wrapped []byte) {
		for line := range bytes.Lines(log) {
			wrapped = append(wrapped, wrap(line)...)
		}
		return wrapped
	}
}

func (b *bench) forms() {
	for _, s := range []sample{samples[0], samples[3], samples[4], samples[5]} {
		log := b.grown(s, 100*megabyte)
		pack := exec.Command("sh", "-c", "gzip -c log > log.gz && tar czf log.tgz log && rm -f log.zip && zip -q log.zip log")
		pack.Dir = b.dir
		check(pack.Run())
		fmt.Printf("| %s | bare %.3f | gzip -dc %.3f |", s.name, b.sparkgc(b.Runs, log).Seconds(), best(b.Runs, nil, "gzip", "-dc", log+".gz").Seconds())
		for _, extension := range []string{".gz", ".tgz", ".zip"} {
			fmt.Printf(" %s %.3f |", extension, b.sparkgc(b.Runs, log+extension).Seconds())
		}
		for _, form := range wrappers {
			wrapped := b.file("wrapped", func(w io.Writer) error {
				_, err := w.Write(form.wrap(must(os.ReadFile(log))))
				return err
			})
			fmt.Printf(" %s %.3f |", form.name, b.sparkgc(b.Runs, wrapped).Seconds())
		}
		fmt.Println()
	}
}

func (b *bench) small() {
	const run = "testdata/runs/cache-old-gen/"
	for _, part := range []string{"logs", "events"} {
		check(os.MkdirAll(filepath.Join(b.dir, "small", part), 0o777))
		check(exec.Command("tar", "xzf", run+part+".tar.gz", "-C", filepath.Join(b.dir, "small", part)).Run())
	}
	app := filepath.Join(b.dir, "small")
	for _, args := range [][]string{
		{app}, {app, "-f", "json"}, {app, "-f", "markdown"}, {app, "-f", "jira"}, {app, "-f", "html"}, {app, "--anonymize"},
		{"check", app}, {"conf", app}, {"events", app}, {"compare", app, app}, {"fleet", app}, {"size", "--cache", "100g", "--executors", "10"}, {"demo"},
	} {
		shown := bytes.ReplaceAll(fmt.Append(nil, args), []byte(app), []byte("APP"))
		fmt.Printf("| %s | %.0f ms |\n", shown, b.sparkgc(4*b.Runs, args...).Seconds()*1000)
	}
}

func (b *bench) large() {
	for _, s := range samples {
		log := b.grown(s, 1000*megabyte)
		fmt.Printf("| 1 GB: %s | %s |\n", s.name, b.sparkgc(1, log))
		if s == samples[0] {
			fmt.Printf("| 1 GB: %s, events | %s |\n", s.name, b.sparkgc(1, "events", log))
		}
	}
	fmt.Printf("| 10 GB on standard input: %s | %s |\n", samples[3].name, best(1, func() io.Reader {
		reader, writer := must2(os.Pipe())
		go func() { check(cmp.Or(synth.Grow(writer, samples[3].read(), 10_000*megabyte), writer.Close())) }()
		return reader
	}, b.Binary, "-"))
}

func must2[T any](first, second T, err error) (T, T) {
	check(err)
	return first, second
}

func (b *bench) wide() {
	root := filepath.Join(b.dir, "wide")
	check(synth.App{Number: 1, Name: "wide", Executors: 2000, Blocks: 500, Pauses: 300, SickEvery: 50}.Write(root))
	for _, format := range []string{"text", "json", "html"} {
		fmt.Printf("| 2,000 executors, a million blocks, %s | %s |\n", format, b.sparkgc(1, root, "-f", format))
	}
}

func (b *bench) fleet() {
	root, made := filepath.Join(b.dir, "fleet"), 0
	for _, apps := range []int{1000, 10_000} {
		for ; made < apps; made++ {
			check(synth.App{Number: made + 1, Name: fmt.Sprint("job", made%300), Executors: 2, Blocks: 20, Pauses: 40, SickEvery: made % 3}.Write(root))
		}
		fmt.Printf("| fleet of %d | %s |\n", apps, best(2, nil, "sh", "-c", `ulimit -n 1024 && exec "$0" fleet "$1"`, b.Binary, root))
	}
	fmt.Printf("| fleet of %d, a report each | %s |\n", made, b.sparkgc(1, "fleet", root, "--out-dir", filepath.Join(b.dir, "out")))
	fmt.Printf("| analyze of %d | %s |\n", made, b.sparkgc(1, root))
	check(exec.Command("tar", "czf", root+".tgz", "-C", root, ".").Run())
	fmt.Printf("| fleet of %d in one tar.gz | %s |\n", made, b.sparkgc(1, "fleet", root+".tgz"))
}
