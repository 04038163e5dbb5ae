package report

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strings"
)

// canvas draws SVG that fills the page's width while its text keeps its size: x is a share of the
// width, from 0 to 1, and y is in pixels.
type canvas struct {
	strings.Builder
	height float64
}

func (c *canvas) open(height float64, description string) {
	c.height = height
	c.printf(`<svg width="100%%" height="%.0f" role="img" aria-label="%s" overflow="visible">`, height, html.EscapeString(description))
}

func (c *canvas) printf(format string, values ...any) { fmt.Fprintf(&c.Builder, format, values...) }

func (c *canvas) close() { c.WriteString("</svg>") }

// plot returns a canvas with margins for the labels of its axes.
func plot(height float64, description string) *canvas {
	c := &canvas{}
	c.WriteString(`<div class="plot">`)
	c.open(height, description)
	return c
}

// done ends a plot or a group of drawings.
func (c *canvas) done(closing string) template.HTML {
	return template.HTML(c.String() + closing) // Every text in it was escaped as it was drawn.
}

const endPlot = "</svg></div>"

func percent(x float64) string { return fmt.Sprintf("%.2f%%", 100*x) }

func (c *canvas) rect(class string, x, y, width, height float64, tip string) {
	c.printf(`<rect class="%s" x="%s" y="%.1f" width="%s" height="%.1f">`, class, percent(x), y, percent(max(0, width)), max(0, height))
	if tip != "" {
		c.WriteString("<title>" + html.EscapeString(tip) + "</title>")
	}
	c.WriteString("</rect>")
}

func (c *canvas) line(class string, x1, y1, x2, y2 float64) {
	c.printf(`<line class="%s" x1="%s" y1="%.1f" x2="%s" y2="%.1f"/>`, class, percent(x1), y1, percent(x2), y2)
}

// anchor says which end of a text stands at its position.
type anchor string

const (
	leftOf  anchor = `text-anchor="end" dx="-6"`
	rightOf anchor = `dx="6"`
	from    anchor = ``
	centred anchor = `text-anchor="middle"`
)

// text writes a label whose middle is at y.
func (c *canvas) text(class string, at anchor, x, y float64, label string) {
	c.printf(`<text class="%s" %s x="%s" y="%.1f">%s</text>`, class, at, percent(x), y+4, html.EscapeString(label))
}

type point struct{ x, y float64 }

// path draws through points. Paths take no percentages, so it is stretched in a frame of its own.
func (c *canvas) path(class string, points []point) {
	c.printf(`<svg viewBox="0 0 1000 %.0f" preserveAspectRatio="none"><path class="%s" d="M`, c.height, class)
	for _, p := range points {
		c.printf("%.1f %.1f ", 1000*p.x, p.y)
	}
	c.WriteString(`"/></svg>`)
}

// timeAxis labels round times under a plot.
func (c *canvas) timeAxis(y, end float64) {
	step, unit, name := 1.0, 1.0, "s"
	for _, candidate := range []float64{2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 21600, 43200, 86400} {
		if end/step > 5 {
			step = candidate
		}
	}
	step *= math.Ceil(end / step / 6)
	switch {
	case step >= 3600:
		unit, name = 3600, "h"
	case step >= 60:
		unit, name = 60, "min"
	}
	for at := 0.0; at <= end && step > 0; at += step {
		c.line("grid", at/end, y, at/end, y+4)
		c.text("", centred, at/end, y+13, fmt.Sprintf("%.0f %s", at/unit, name))
	}
}
