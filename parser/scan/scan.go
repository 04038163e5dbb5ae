// Package scan reads numbers, sizes and clocks from log bytes without allocating.
package scan

import (
	"bytes"
	"strings"
	"unsafe"

	"sparkgc/parser/record"
)

// maxDigits keeps every number inside an int64.
const maxDigits = 18

// Digit reports whether c is 0 to 9.
func Digit(c byte) bool { return c-'0' <= 9 }

// Letter reports whether c is an ASCII letter.
func Letter(c byte) bool { return (c|0x20)-'a' < 26 }

// At returns b[i], or 0 outside b.
func At(b []byte, i int) byte {
	if uint(i) < uint(len(b)) {
		return b[i]
	}
	return 0
}

// Has reports whether b begins with prefix.
func Has(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}

// Contains reports whether b holds text.
func Contains(b []byte, text string) bool { return strings.Contains(View(b), text) }

// View returns b as a string without a copy. It must not be kept.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// After returns what follows the first marker in b, or nil.
func After(b []byte, marker string) []byte {
	if i := strings.Index(View(b), marker); i >= 0 {
		return b[i+len(marker):]
	}
	return nil
}

// Until returns b up to the first of the stop bytes.
func Until(b []byte, stops string) []byte {
	if i := bytes.IndexAny(b, stops); i >= 0 {
		return b[:i]
	}
	return b
}

// Int reads the digits at b[i:] and returns where they end, which is i when there are none.
func Int(b []byte, i int) (value int64, end int) {
	for end = i; uint(end) < uint(len(b)) && Digit(b[end]); end++ {
		value = value*10 + int64(b[end]-'0')
	}
	if end-i > maxDigits {
		return 1<<63 - 1, end
	}
	return value, end
}

// Number is a decimal number as it was written: Digits / 10^Places.
type Number struct {
	Digits int64
	Places int
}

var tenTo = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// Decimal reads a number with a decimal point or comma.
func Decimal(b []byte, i int) (Number, int) {
	whole, end := Int(b, i)
	if c := At(b, end); (c != '.' && c != ',') || !Digit(At(b, end+1)) {
		return Number{Digits: whole}, end
	}
	fraction, last := Int(b, end+1)
	places := last - end - 1
	if places >= len(tenTo) || last-i > maxDigits {
		return Number{Digits: whole}, last
	}
	return Number{whole*int64(tenTo[places]) + fraction, places}, last
}

// largest bounds scaled numbers, so that damaged digits cannot overflow later sums:
// 2^56 is 64 PiB, or two years in nanoseconds.
const largest = 1 << 56

// Times scales the number to a whole count of small units.
func (n Number) Times(unit int64) int64 {
	scaled := float64(n.Digits) * float64(unit)
	if n.Places > 0 {
		scaled = scaled/tenTo[n.Places] + 0.5
	}
	if scaled > largest {
		return largest
	}
	return int64(scaled)
}

var units = [256]int64{'B': 1, 'K': record.KiB, 'M': record.MiB, 'G': record.GiB, 'T': record.TiB}

// Unit returns the bytes in the unit that starts with c, or 0.
func Unit(c byte) int64 { return units[c] }

// Size reads "512K", "35.3 MiB" or "2.1 GB" at b[i:]. It returns the index after the unit's
// first letter, or i when there is no size.
func Size(b []byte, i int) (size int64, end int) {
	number, end := Decimal(b, i)
	if end == i {
		return 0, i
	}
	if At(b, end) == ' ' {
		end++
	}
	unit := Unit(At(b, end))
	if unit == 0 {
		return 0, i
	}
	return number.Times(unit), end + 1
}

// SizeAfter reads the size that follows marker, or returns 0.
func SizeAfter(b []byte, marker string) int64 {
	size, _ := Size(After(b, marker), 0)
	return size
}

// IntAfter reads the integer that follows marker, or returns 0.
func IntAfter(b []byte, marker string) int64 {
	value, _ := Int(After(b, marker), 0)
	return value
}

// maxIndex is above any RDD id or partition number, which are 32-bit in Spark.
const maxIndex = 1<<31 - 1

// BlockName reads a name such as "rdd_2_20" or "broadcast_1_piece0" into block.
func BlockName(b []byte, block *record.Block) (end int, ok bool) {
	var id, partition int64
	switch {
	case Has(b, "rdd_"):
		if id, end = Int(b, len("rdd_")); At(b, end) != '_' || !Digit(At(b, end+1)) {
			return 0, false
		}
		block.Kind = record.RDDBlock
		partition, end = Int(b, end+1)
	case Has(b, "broadcast_"):
		block.Kind = record.BroadcastValue
		if id, end = Int(b, len("broadcast_")); Has(b[end:], "_piece") {
			block.Kind = record.BroadcastPiece
			partition, end = Int(b, end+len("_piece"))
		}
	case Has(b, "taskresult_"):
		block.Kind = record.TaskResult
		_, end = Int(b, len("taskresult_"))
	default:
		return 0, false
	}
	block.ID, block.Partition = int(id), int(partition)
	return end, id <= maxIndex && partition <= maxIndex
}
