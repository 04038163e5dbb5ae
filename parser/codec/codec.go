// Package codec recognises compressed data by its first bytes and decodes it.
package codec

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

const (
	// MaxBlock bounds one decoded block. Spark writes blocks of 32 KiB unless told otherwise.
	MaxBlock = 32 << 20
	// maxWindow bounds zstd's history. Levels 1 to 19 use at most 8 MiB, and level 20 uses 32.
	maxWindow = 32 << 20
)

// ErrLimit marks input that is refused for its size, not because it is damaged.
var ErrLimit = errors.New("over a limit")

// Codec is one compression format.
type Codec struct {
	Name  string
	magic []string
	// Open starts decoding. Closing the result does not close the source.
	Open func(io.Reader) (io.ReadCloser, error)
}

var codecs = []Codec{
	{"gzip", []string{"\x1f\x8b"}, openGzip},
	{"zstd", []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, openZstd},
	{"bzip2", []string{"BZh"}, simple(bzip2.NewReader)},
	{"lz4", []string{lz4Magic}, framed(nextLZ4Block)},
	{"lz4", []string{"\x04\x22\x4d\x18"}, simple(lz4.NewReader)},
	{"snappy", []string{snappyMagic}, framed(nextSnappyBlock)},
	{"snappy", []string{"\xff\x06\x00\x00sNaPpY"}, simple(snappy.NewReader)},
	{"lzf", []string{"ZV\x00", "ZV\x01"}, framed(nextLZFChunk)},
}

// Detect returns the codec of data that begins with head, or nil.
func Detect(head []byte) *Codec {
	for i := range codecs {
		for _, magic := range codecs[i].magic {
			if bytes.HasPrefix(head, []byte(magic)) {
				return &codecs[i]
			}
		}
	}
	return nil
}

func simple[R io.Reader](open func(io.Reader) R) func(io.Reader) (io.ReadCloser, error) {
	return func(source io.Reader) (io.ReadCloser, error) { return io.NopCloser(open(source)), nil }
}

// Setting up a decoder costs more than decoding a small log, so decoders are reused.
var gzipReaders, zstdReaders sync.Pool

type pooled struct {
	io.Reader
	pool *sync.Pool
}

func (p pooled) Close() error {
	p.pool.Put(p.Reader)
	return nil
}

func (p pooled) Read(b []byte) (int, error) {
	n, err := p.Reader.Read(b)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = fmt.Errorf("%w: its zstd window is larger than %d MiB; decompress it first", ErrLimit, maxWindow>>20)
	}
	return n, err
}

func openGzip(source io.Reader) (io.ReadCloser, error) {
	reader, ok := gzipReaders.Get().(*gzip.Reader)
	if !ok {
		reader = new(gzip.Reader)
	}
	return pooled{reader, &gzipReaders}, reader.Reset(source)
}

func openZstd(source io.Reader) (io.ReadCloser, error) {
	reader, ok := zstdReaders.Get().(*zstd.Decoder)
	if !ok {
		var err error
		reader, err = zstd.NewReader(nil,
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderLowmem(false))
		if err != nil {
			return nil, err
		}
	}
	return pooled{reader, &zstdReaders}, reader.Reset(source)
}
