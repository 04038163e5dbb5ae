package codec

import (
	"encoding/binary"

	"github.com/klauspost/compress/snappy"
)

// The framing of snappy-java's SnappyOutputStream: this magic, two versions, then sized blocks.
const (
	snappyMagic      = "\x82SNAPPY\x00"
	snappyHeaderSize = len(snappyMagic) + 8
)

func nextSnappyBlock(f *frames) ([]byte, error) {
	length, err := f.header(4)
	if err != nil {
		return nil, err
	}
	if string(length) == snappyMagic[:4] { // Streams may be concatenated, so a header can stand anywhere.
		_, err = f.body(snappyHeaderSize - 4)
		return nil, err
	}
	stored, err := f.body(int(binary.BigEndian.Uint32(length)))
	if err != nil {
		return nil, err
	}
	size, err := snappy.DecodedLen(stored)
	if err != nil {
		return nil, errCorrupt
	}
	room, err := f.room(size)
	if err != nil {
		return nil, err
	}
	block, err := snappy.Decode(room, stored)
	if err != nil {
		return nil, errCorrupt
	}
	return block, nil
}
