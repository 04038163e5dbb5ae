package source

import (
	"io"
	"sync"
)

const (
	chunkSize   = 256 << 10 // fits the processor's cache
	chunksAhead = 3
)

var chunkPool = sync.Pool{New: func() any { return new([chunkSize]byte) }}

type chunk struct {
	buffer *[chunkSize]byte
	size   int
	err    error
}

// chunks reads and decompresses on a second goroutine, ahead of the parser. Input that fits one
// chunk never starts that goroutine.
type chunks struct {
	current chunk
	unread  []byte
	ready   chan chunk
	stop    chan struct{}
}

func readAhead(source io.Reader) *chunks {
	read := func() chunk {
		c := chunk{buffer: chunkPool.Get().(*[chunkSize]byte)}
		c.size, c.err = fill(source, c.buffer[:])
		return c
	}
	c := &chunks{current: read()}
	c.unread = c.current.buffer[:c.current.size]
	if c.current.err != nil {
		return c
	}
	c.ready, c.stop = make(chan chunk, chunksAhead), make(chan struct{})
	go func() {
		defer close(c.ready)
		for next := (chunk{}); next.err == nil; {
			next = read()
			select {
			case c.ready <- next:
			case <-c.stop:
				return
			}
		}
	}()
	return c
}

// fill is io.ReadFull, except that it leaves the source's error as it is: a clean end must stay
// distinct from a compressed stream that was cut off.
func fill(source io.Reader, buffer []byte) (size int, err error) {
	for size < len(buffer) && err == nil {
		var n int
		n, err = source.Read(buffer[size:])
		size += n
	}
	return size, err
}

// next returns bytes that stay valid until the following call.
func (c *chunks) next() ([]byte, error) {
	for len(c.unread) == 0 {
		if c.current.err != nil {
			return nil, c.current.err
		}
		chunkPool.Put(c.current.buffer)
		c.current = <-c.ready
		c.unread = c.current.buffer[:c.current.size]
	}
	data := c.unread
	c.unread = nil
	return data, nil
}

func (c *chunks) Read(b []byte) (int, error) {
	data, err := c.next()
	n := copy(b, data)
	c.unread = data[n:]
	return n, err
}

// Close returns once the source is no longer in use.
func (c *chunks) Close() {
	chunkPool.Put(c.current.buffer)
	if c.ready != nil {
		close(c.stop)
		for left := range c.ready {
			chunkPool.Put(left.buffer)
		}
	}
}

// sticky repeats its source's first error, which a bufio.Reader reports only once.
type sticky struct {
	source io.Reader
	err    error
}

func (s *sticky) Read(b []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.source.Read(b)
	}
	return n, s.err
}

// watched and watchedAt report progress and end when the work is cancelled.
type watched struct {
	*visit
	source io.Reader
}

type watchedAt struct {
	*visit
	source io.ReaderAt
}

func (w watched) Read(b []byte) (int, error) { return w.took(w.source.Read(b)) }

func (w watchedAt) ReadAt(b []byte, offset int64) (int, error) {
	return w.took(w.source.ReadAt(b, offset))
}

func (v *visit) took(n int, err error) (int, error) {
	if v.Progress != nil {
		v.Progress(n)
	}
	if err == nil {
		err = v.ctx.Err()
	}
	return n, err
}
