package codec

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/pierrec/lz4/v4"
)

// The framing of lz4-java's LZ4BlockOutputStream.
const (
	lz4Magic        = "LZ4Block"
	lz4HeaderSize   = len(lz4Magic) + 13
	lz4Raw          = 0x10
	lz4Compressed   = 0x20
	lz4ChecksumSeed = 0x9747b28c
	lz4ChecksumMask = 1<<28 - 1
)

func nextLZ4Block(f *frames) ([]byte, error) {
	header, err := f.header(lz4HeaderSize)
	if err != nil {
		return nil, err
	}
	method, fields := header[len(lz4Magic)]&0xf0, header[len(lz4Magic)+1:]
	if string(header[:len(lz4Magic)]) != lz4Magic || (method != lz4Raw && method != lz4Compressed) {
		return nil, errCorrupt
	}
	storedSize, size := int(binary.LittleEndian.Uint32(fields)), int(binary.LittleEndian.Uint32(fields[4:]))
	checksum := binary.LittleEndian.Uint32(fields[8:])
	if size == 0 {
		return nil, nil // The end mark; another stream may follow.
	}
	room, err := f.room(size)
	if err != nil {
		return nil, err
	}
	block, err := f.body(storedSize)
	if err != nil {
		return nil, err
	}
	if method == lz4Compressed {
		n, err := lz4.UncompressBlock(block, room)
		if err != nil {
			return nil, errCorrupt
		}
		block = room[:n]
	}
	if len(block) != size || xxHash32(block, lz4ChecksumSeed)&lz4ChecksumMask != checksum {
		return nil, errCorrupt
	}
	return block, nil
}

// xxHash32 is here because the lz4 library keeps its own copy internal, and fixes the seed at 0.
func xxHash32(data []byte, seed uint32) uint32 {
	const p1, p2, p3, p4, p5 uint32 = 2654435761, 2246822519, 3266489917, 668265263, 374761393

	hash, length := seed+p5, uint32(len(data))
	if len(data) >= 16 {
		a, b, c, d := seed+p1+p2, seed+p2, seed, seed-p1
		for ; len(data) >= 16; data = data[16:] {
			a = bits.RotateLeft32(a+binary.LittleEndian.Uint32(data)*p2, 13) * p1
			b = bits.RotateLeft32(b+binary.LittleEndian.Uint32(data[4:])*p2, 13) * p1
			c = bits.RotateLeft32(c+binary.LittleEndian.Uint32(data[8:])*p2, 13) * p1
			d = bits.RotateLeft32(d+binary.LittleEndian.Uint32(data[12:])*p2, 13) * p1
		}
		hash = bits.RotateLeft32(a, 1) + bits.RotateLeft32(b, 7) + bits.RotateLeft32(c, 12) + bits.RotateLeft32(d, 18)
	}
	for hash += length; len(data) >= 4; data = data[4:] {
		hash = bits.RotateLeft32(hash+binary.LittleEndian.Uint32(data)*p3, 17) * p4
	}
	for _, c := range data {
		hash = bits.RotateLeft32(hash+uint32(c)*p5, 11) * p1
	}
	hash = (hash ^ hash>>15) * p2
	hash = (hash ^ hash>>13) * p3
	return hash ^ hash>>16
}

// EncodeLZ4Blocks frames data as Spark does. No program outside the JVM writes this framing, and
// tests and benchmarks need it.
func EncodeLZ4Blocks(data []byte) (framed []byte) {
	const blockSize = 32 << 10
	var compressor lz4.Compressor
	packed := make([]byte, lz4.CompressBlockBound(blockSize))
	for block := range slices.Chunk(data, blockSize) {
		n, _ := compressor.CompressBlock(block, packed) // It fails only for want of room.
		framed = append(append(framed, lz4Magic...), lz4Compressed)
		for _, field := range []uint32{uint32(n), uint32(len(block)), xxHash32(block, lz4ChecksumSeed) & lz4ChecksumMask} {
			framed = binary.LittleEndian.AppendUint32(framed, field)
		}
		framed = append(framed, packed[:n]...)
	}
	return framed
}
