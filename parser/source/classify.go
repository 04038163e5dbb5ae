package source

import (
	"bytes"
	"crypto/sha256"
	"io"
	"os"
	"slices"
	"strings"

	"sparkgc/parser/scan"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type kind int

const (
	text kind = iota
	zipArchive
	tarArchive
	savedReport
	ownReport
	aggregatedLog
	unsupportedArchive
	binary
)

// ReasonReport is why sparkgc's own output is skipped.
const ReasonReport = "a sparkgc report"

var skipReasons = map[kind]string{
	ownReport:          ReasonReport,
	aggregatedLog:      "binary YARN aggregated log; run: yarn logs -applicationId APP_ID | sparkgc -",
	unsupportedArchive: "xz, 7z and rar are not read; unpack it first",
	binary:             "not text",
}

// ReportMark stands near the top of every report, so that none is ever read as a log.
const ReportMark = "sparkgc report:"

// How the outputs begin that have no room for the mark: the CSV and JSON Lines forms, and settings.
var outputStarts = []string{"file,line,log,", `{"file":`, "rank,id,name,", "--conf "}

// IsOutput reports whether a file was written by sparkgc.
func IsOutput(file File) bool {
	handle, err := os.Open(file.Path)
	if err != nil {
		return false
	}
	defer handle.Close()
	head := make([]byte, headSize)
	n, _ := io.ReadFull(handle, head) // A short file is judged by what it has.
	kind := classify(file.Path, head[:n])
	return kind == savedReport || kind == ownReport
}

const tfileMagic = "\xd1\x11\xd3\x68\x91\xb5\xd7\xb6\x39\xdf\x41\x40\x92\xba\xe1\x50"

func classify(name string, head []byte) kind {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case starts("PK\x03\x04"):
		if strings.HasSuffix(name, ".jar") || bytes.HasPrefix(head[min(30, len(head)):], []byte("META-INF/")) {
			return binary
		}
		return zipArchive
	case len(head) > 262 && string(head[257:262]) == "ustar":
		return tarArchive
	case starts("\xfd7zXZ\x00"), starts("7z\xbc\xaf"), starts("Rar!\x1a"):
		return unsupportedArchive
	case starts(tfileMagic), isIndexedLog(name, head):
		return aggregatedLog
	}
	start := bytes.TrimLeft(decodeHead(head), "\x00")
	start = start[:min(len(start), 512)]
	switch {
	case bytes.Count(start, []byte{0}) > 0 && !bytes.Contains(start, []byte("\n\x00")), !mostlyText(start):
		return binary
	case isReport(start):
		return savedReport
	case bytes.Contains(start, []byte(ReportMark)), slices.ContainsFunc(outputStarts, func(s string) bool { return bytes.HasPrefix(start, []byte(s)) }):
		return ownReport
	}
	return text
}

// isReport recognises a JSON report, also one whose keys a tool has sorted.
func isReport(start []byte) bool {
	firstKey := bytes.TrimLeft(start, "{ \t\r\n")
	oneLineOfMany := bytes.Contains(start, []byte("}\n{"))
	return !oneLineOfMany && (scan.Contains(start, `"schema_version":`) || scan.Has(firstKey, `"applications"`) || scan.Has(firstKey, `"inputs"`))
}

func mostlyText(b []byte) bool {
	controls := 0
	for _, c := range b {
		if c != 0 && c < '\b' {
			controls++
		}
	}
	return controls <= len(b)/100
}

// isIndexedLog recognises Hadoop's IFile, which opens and closes with a hash of the application id
// (LogAggregationIndexedFileController). The id is in the name of its directory.
func isIndexedLog(name string, head []byte) bool {
	id := AppID(name)
	hash := sha256.Sum256([]byte(id))
	return id != "" && bytes.HasPrefix(head, hash[:])
}

func byteOrderMark() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

func decodeHead(head []byte) []byte {
	decoded, _, _ := transform.Bytes(byteOrderMark(), head) // A character cut at the end does not matter.
	return decoded
}
