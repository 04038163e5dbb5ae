package source

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"sparkgc/parser/codec"
)

const (
	// MaxNesting bounds archives and compressions inside each other. A gzipped log in a tar.gz
	// in a zip is four deep.
	MaxNesting = 8
	// MaxBufferedZip bounds the memory for zips that are piped or inside other archives.
	MaxBufferedZip = 128 << 20
	// headSize is how much of a file is looked at to tell what it is.
	headSize = 4096
)

// Visitor receives what a file holds.
type Visitor interface {
	// Stream is called once for each log found, before its first line.
	Stream(Stream) LineSink
	// Report is offered every JSON document that is a saved sparkgc report.
	Report(name string, content io.Reader)
	Skip(Skip)
}

// Reader reads files. Several goroutines may use one.
type Reader struct {
	Stdin     io.Reader
	StdinName string
	// Progress, if set, is told of the bytes taken from each file.
	Progress func(bytes int)

	zipBuffer sync.Mutex // lets one file at a time spend MaxBufferedZip
}

// visit is the reading of one file.
type visit struct {
	*Reader
	Visitor
	ctx      context.Context
	buffered int
}

// Read passes everything in file to the visitor. Trouble with the file is passed as a Skip.
func (r *Reader) Read(ctx context.Context, file File, visitor Visitor) {
	v := &visit{Reader: r, Visitor: visitor, ctx: ctx}
	if file.Path == Stdin {
		v.member(r.StdinName, watched{v, r.Stdin}, nil, 0)
		return
	}
	name := filepath.ToSlash(file.Path)
	handle, err := os.Open(file.Path)
	if err != nil {
		v.fail(name, cause(err))
		return
	}
	defer handle.Close()
	var whole *io.SectionReader
	if file.Size > 0 {
		whole = io.NewSectionReader(watchedAt{v, handle}, 0, file.Size)
	}
	v.member(name, watched{v, handle}, whole, 0)
}

func (v *visit) member(name string, content io.Reader, whole *io.SectionReader, depth int) {
	if err := v.unpack(name, content, whole, depth); err != nil {
		v.fail(name, err)
	}
}

func (v *visit) fail(name string, err error) {
	reason := cause(err).Error()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		reason = "cut off; read up to the cut"
	}
	v.Skip(Skip{name, reason, true})
}

var peekers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 8*headSize) }}

// unpack takes off one layer. whole gives random access to the same bytes, where there is any.
func (v *visit) unpack(name string, content io.Reader, whole *io.SectionReader, depth int) error {
	if depth > MaxNesting {
		return fmt.Errorf("%w: archives are nested more than %d deep", codec.ErrLimit, MaxNesting)
	}
	input := peekers.Get().(*bufio.Reader)
	defer peekers.Put(input)
	input.Reset(&sticky{source: content})
	head, err := input.Peek(headSize)
	if len(head) == 0 {
		return ignoreEOF(err)
	}
	if format := codec.Detect(head); format != nil {
		decoded, err := format.Open(input)
		if err != nil {
			return fmt.Errorf("%s: %w", format.Name, err)
		}
		defer decoded.Close()
		return v.unpack(name, decoded, nil, depth+1)
	}
	switch kind := classify(name, head); kind {
	case zipArchive:
		return v.zip(name, input, whole, depth)
	case tarArchive:
		return v.tar(name, input, depth)
	case savedReport:
		v.Report(name, input)
	case text:
		return v.text(name, input, head)
	default:
		reason := strings.Replace(skipReasons[kind], "APP_ID", cmp.Or(AppID(name), "APP_ID"), 1)
		v.Skip(Skip{name, reason, kind == aggregatedLog || kind == unsupportedArchive})
	}
	return nil
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
