package source

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"sparkgc/parser/codec"
)

// wanted reports whether an archive member is worth opening, and returns its full name.
func (v *visit) wanted(archive, member string) (string, bool) {
	name := archive + "/" + strings.TrimPrefix(path.Clean("/"+member), "/")
	if foreign(member) {
		v.Skip(Skip{File: name, Reason: ReasonForeign})
		return name, false
	}
	return name, true
}

func (v *visit) tar(name string, input io.Reader, depth int) error {
	ahead := readAhead(input, func(*chunk) {})
	defer ahead.Close()
	archive := tar.NewReader(ahead)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) { // A compression's checksum comes after the archive's end.
			_, err = io.CopyN(io.Discard, ahead, chunkSize)
			return ignoreEOF(err)
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		if member, ok := v.wanted(name, header.Name); ok {
			v.member(member, archive, nil, depth+1)
		}
	}
}

func (v *visit) zip(name string, input io.Reader, whole *io.SectionReader, depth int) error {
	if whole == nil {
		if v.buffered == 0 {
			v.zipBuffer.Lock()
			defer v.zipBuffer.Unlock()
		}
		held, err := hold(input, MaxBufferedZip-v.buffered)
		if err != nil {
			return err
		}
		v.buffered += held.size
		defer func() { v.buffered -= held.size }()
		whole = io.NewSectionReader(held, 0, int64(held.size))
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return fmt.Errorf("%w; it may be cut off, so download it again", err)
	}
	for _, entry := range archive.File {
		member, ok := v.wanted(name, entry.Name)
		if !ok || entry.FileInfo().IsDir() || v.ctx.Err() != nil {
			continue
		}
		if entry.Flags&1 != 0 {
			v.Skip(Skip{member, "encrypted; unzip it first", true})
			continue
		}
		content, err := entry.Open()
		if err != nil {
			v.fail(member, err)
			continue
		}
		v.member(member, content, nil, depth+1)
		_ = content.Close() // Reading has reported any error.
	}
	return nil
}

// held is a zip in memory. It is kept in pieces, so that growing it copies nothing.
type held struct {
	pieces [][]byte
	size   int
}

func hold(input io.Reader, limit int) (*held, error) {
	h := &held{}
	for h.size <= limit {
		piece := make([]byte, chunkSize)
		n, err := fill(input, piece)
		h.pieces, h.size = append(h.pieces, piece[:n]), h.size+n
		if err != nil {
			return h, ignoreEOF(err)
		}
	}
	return nil, fmt.Errorf("%w: a zip that is piped or inside another archive may hold %d MiB; pass it as a file",
		codec.ErrLimit, MaxBufferedZip>>20)
}

// ReadAt is only called through a SectionReader, which keeps it within size.
func (h *held) ReadAt(b []byte, offset int64) (n int, err error) {
	for n < len(b) {
		at := int(offset) + n
		n += copy(b[n:], h.pieces[at/chunkSize][at%chunkSize:])
	}
	return n, nil
}
