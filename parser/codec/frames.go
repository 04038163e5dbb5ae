package codec

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

var errCorrupt = errors.New("corrupt block")

// frames reads the block framings of the Java libraries that Spark compresses with.
type frames struct {
	source  io.Reader
	next    func(*frames) ([]byte, error)
	stored  []byte
	decoded []byte
	unread  []byte
}

func framed(next func(*frames) ([]byte, error)) func(io.Reader) (io.ReadCloser, error) {
	return func(source io.Reader) (io.ReadCloser, error) {
		return io.NopCloser(&frames{source: source, next: next}), nil
	}
}

func (f *frames) Read(b []byte) (n int, err error) {
	for len(f.unread) == 0 {
		if f.unread, err = f.next(f); err != nil {
			return 0, err
		}
	}
	n = copy(b, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

// header reads the start of a block, the only place where the stream may end.
func (f *frames) header(size int) ([]byte, error) {
	var err error
	if f.stored, err = sized(f.stored, size); err == nil {
		_, err = io.ReadFull(f.source, f.stored)
	}
	return f.stored, err
}

// body reads more of a block, over the bytes last returned.
func (f *frames) body(size int) ([]byte, error) {
	data, err := f.header(size)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return data, err
}

func (f *frames) room(size int) (room []byte, err error) {
	f.decoded, err = sized(f.decoded, size)
	return f.decoded, err
}

func sized(buffer []byte, size int) ([]byte, error) {
	if size < 0 || size > MaxBlock {
		return nil, fmt.Errorf("%w: a compressed block claims %d bytes, and at most %d MiB are read",
			ErrLimit, size, MaxBlock>>20)
	}
	return slices.Grow(buffer[:0], size)[:size], nil
}
