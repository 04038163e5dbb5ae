package codec

import "encoding/binary"

// nextLZFChunk reads one chunk of compress-lzf: "ZV", a type, the stored length, and for a
// compressed chunk the original length.
func nextLZFChunk(f *frames) ([]byte, error) {
	header, err := f.header(5)
	if err != nil {
		return nil, err
	}
	if string(header[:2]) != "ZV" || header[2] > 1 {
		return nil, errCorrupt
	}
	storedSize := int(binary.BigEndian.Uint16(header[3:]))
	if header[2] == 0 {
		return f.body(storedSize)
	}
	stored, err := f.body(2 + storedSize)
	if err != nil {
		return nil, err
	}
	room, err := f.room(int(binary.BigEndian.Uint16(stored)))
	if err != nil {
		return nil, err
	}
	if !expandLZF(room, stored[2:]) {
		return nil, errCorrupt
	}
	return room, nil
}

// expandLZF reports whether in decodes to exactly len(out) bytes. A control byte's top three bits
// are 0 for a run of literals, or else the length of a back reference.
func expandLZF(out, in []byte) bool {
	written := 0
	for len(in) >= 2 {
		length, low := int(in[0]>>5), int(in[0]&0x1f)
		in = in[1:]
		if length == 0 {
			if low >= len(in) || written+low >= len(out) {
				return false
			}
			written += copy(out[written:], in[:low+1])
			in = in[low+1:]
			continue
		}
		if length == 7 && len(in) >= 2 {
			length, in = length+int(in[0]), in[1:]
		}
		from, end := written-(low<<8|int(in[0]))-1, written+length+2
		if in = in[1:]; from < 0 || end > len(out) {
			return false
		}
		for written < end { // A reference may overlap its own output.
			written += copy(out[written:end], out[from:written])
		}
	}
	return len(in) == 0 && written == len(out)
}
