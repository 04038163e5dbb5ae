package profile

// direction follows a clock through a log, to tell one that a log store exported newest first.
type direction struct {
	last              int64
	forward, backward int
}

func (d *direction) step(to int64) {
	if to > d.last {
		d.forward++
	} else if to < d.last {
		d.backward++
	}
	d.last = to
}

// reversed asks for a wide lead: restarts, and files joined in the wrong order, each step back once.
func (d *direction) reversed() bool { return d.backward > 4*d.forward }
