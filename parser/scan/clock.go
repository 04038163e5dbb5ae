package scan

import (
	"time"

	"sparkgc/parser/record"
)

// Clock reads timestamps. It remembers the last day, which seldom changes between lines.
type Clock struct {
	date     [3]int64
	midnight int64
}

// Read parses "yy/MM/dd HH:mm:ss" or "yyyy-MM-ddTHH:mm:ss" at b[i:], with any of the usual
// separators, an optional fraction and an optional zone. It returns 0 and i for anything else.
func (c *Clock) Read(b []byte, i int) (record.Instant, int) {
	year, at := Int(b, i)
	if (at-i != 2 && at-i != 4) || len(b) < at+15 {
		return 0, i
	}
	rest := b[at : at+15]
	if (rest[0] != '-' && rest[0] != '/') || rest[3] != rest[0] || rest[9] != ':' || rest[12] != ':' {
		return 0, i
	}
	if at-i == 2 {
		year += 2000
	}
	if date := [3]int64{year, pair(rest, 1), pair(rest, 4)}; date != c.date {
		c.date = date
		c.midnight = time.Date(int(year), time.Month(date[1]), int(date[2]), 0, 0, 0, 0, time.UTC).UnixMilli()
	}
	millis := c.midnight + (pair(rest, 7)*3600+pair(rest, 10)*60+pair(rest, 13))*1000
	at += len(rest)
	if mark := At(b, at); (mark == '.' || mark == ',') && Digit(At(b, at+1)) {
		for scale := int64(100); ; scale /= 10 {
			if at++; !Digit(At(b, at)) {
				break
			}
			millis += int64(b[at]-'0') * scale
		}
	}
	offset, at := zone(b, at)
	return record.Instant(millis - offset), at
}

func pair(b []byte, i int) int64 { return int64(b[i]-'0')*10 + int64(b[i+1]-'0') }

func zone(b []byte, i int) (millis int64, end int) {
	sign := At(b, i)
	if sign == 'Z' {
		return 0, i + 1
	}
	minutes := i + 3
	if At(b, minutes) == ':' {
		minutes++
	}
	if (sign != '+' && sign != '-') || !Digit(At(b, i+1)) || !Digit(At(b, minutes+1)) {
		return 0, i
	}
	millis = (pair(b, i+1)*60 + pair(b, minutes)) * 60_000
	if sign == '-' {
		millis = -millis
	}
	return millis, minutes + 2
}
